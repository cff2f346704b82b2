import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Source } from "../../src/tools/code/source.ts";
import { spy } from "../support/runs.ts";
import { openCode } from "./support.ts";

test("a script gets whole results, and the model only what it prints and returns", async () => {
  const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, note: "private row" }));
  const { shown, model } = await openCode({ tools: { rows: spy({ effect: "read", execute: () => rows }) } });
  expect(await shown("const all = await tools.rows(); console.log('rows:', all.length); return all.at(-1).id")).toBe(
    "rows: 20000\n19999",
  );
  expect(JSON.stringify(model.requests)).not.toContain("private row");
});

test.each([
  ["types", "interface A { n: number }\nconst id = <T,>(x: T): T => x;\nreturn id({ n: 1 } satisfies A as A)!.n", "1"],
  ["an enum", "enum Plan { Free, Team }\nreturn [Plan.Team, Plan[0]]", '[1,"Free"]'],
  ["parameter properties", "class P { constructor(private n: number) {} }\nreturn new P(2)", '{"n":2}'],
  ["a fence, a BOM and CRLF", "\uFEFF\r\n```typescript\r\nreturn `a\r\nb`\r\n```\r\n", "a\nb"],
  ["a fence closed on the last line of code", "```\nreturn 1```", "1"],
  ["a type import and a last comment", "import type { A } from 'a';\nreturn 1 // done", "1"],
  [
    "a main that is not awaited",
    "async function main() { console.log(await tools.echo({ a: 1 })) }\nmain()",
    '{"a":1}',
  ],
  ["a returned call", "return tools.echo({ a: 1 })", '{"a":1}'],
  ["a sleep", "const t = Date.now(); await new Promise((r) => setTimeout(r, 20)); return Date.now() - t >= 19", "true"],
  ["a cleared timer", "clearTimeout(setTimeout(() => console.log('late'), 50_000)); return 1", "1"],
  [
    "a URL",
    "const u = new URL('https://a.example/?x=1'); u.searchParams.set('y', 'a b'); return u.href",
    "https://a.example/?x=1&y=a+b",
  ],
  [
    "bytes and clones",
    "return [new TextEncoder().encode('é').length, structuredClone({ a: 1 }), btoa('a')]",
    '[2,{"a":1},"YQ=="]',
  ],
  [
    "what JSON would lose",
    "console.log(undefined, null, NaN, 1n, new Map([['a', new Set([1])]]), new Error('x'))",
    'undefined null NaN 1 {"a":[1]} Error: x',
  ],
  ["a cycle", "const a = {}, b = {}; a.a = a; return [a, b, b]", '[{"a":"[circular]"},{},{}]'],
  ["an empty text", "return ''", '""'],
])("a script may have %s", async (_, code, expected) => {
  expect(await (await openCode()).shown(code)).toBe(expected);
});

test("a last expression is not returned, and the model is told so", async () => {
  expect(await (await openCode()).shown("1 + 1")).toMatch(/^The script printed and returned nothing. Use `return`/);
});

test.each([
  [
    "a throw, after printing",
    "console.log('so far');\ntype A = 1;\nthrow new Error('no')",
    /^so far\nError: no\n {2}at line 3: throw/,
  ],
  [
    "a throw in a function",
    "enum A {\n  b,\n}\nfunction f() {\n  null.x;\n}\nf();",
    /^TypeError.*\n {2}at line 5: null.x;\n {2}from line 7: f\(\);$/,
  ],
  [
    "a failed call",
    "await tools.echo({});\n\nawait tools.refuse({});",
    /No such order.\n {2}at line 3: await tools.refuse/,
  ],
  ["bad syntax in a fence", "```ts\nconst a = 1;\nconst b = ;\n```", /^SyntaxError.*\n {2}at line 3: const b = ;$/],
  ["syntax that only the engine refuses", "let a;\nlet a;", /^SyntaxError.*\n {2}at line 2/],
  ["a missing brace", "if (true) {\n  return 1;\n\n", /^SyntaxError.*\n {2}at line 2/],
  ["a misspelt tool", "await tools.ecko({})", /No tool named `ecko`. Closest: `echo`/],
  ["an import", "import fs from 'node:fs';\nfs.rmSync('x')", /at line 1.*\n.*has no modules/],
  ["a thrown text", "throw 'no'", /threw no/],
  ["a promise that cannot settle", "await tools.echo({});\nawait new Promise(() => {})", /can never settle/],
  [
    "a failure that nothing awaits",
    "tools.refuse({});\nreturn 'sent'",
    /^sent\n.*No such order.*nothing awaited.*\n {2}at line 1/,
  ],
  [
    "a field of a call that was not awaited",
    "const a = tools.echo({ id: 1 });\nreturn a.id",
    /no `id`. Put `await`.*\n {2}at line 2/,
  ],
  ["a promise in an input", "await tools.echo({ a: tools.echo({}) })", /`a` in the input is a promise/],
  [
    "an input that JSON would change",
    "await tools.echo({ amount: 0 / 0 })",
    /`amount` in the input is not plain JSON: NaN/,
  ],
])("%s is an error that says where or why", async (_, code, expected) => {
  const { shown, outcome } = await openCode();
  expect(await shown(code)).toMatch(expected);
  expect((await outcome()).status).toBe("error");
});

test("a failure can be caught, and has a message, a status and a kind", async () => {
  const { shown } = await openCode();
  const text = await shown(
    "try { await tools.refuse() } catch (e) { return [e instanceof Error, e.message, e.status, e.kind] }",
  );
  expect(JSON.parse(text)).toEqual([true, "No such order.", "error", "input"]);
});

test("an uncaught failure keeps its kind, and a script cannot make one up", async () => {
  const { script, outcome } = await openCode();
  await script("await tools.refuse()");
  expect((await outcome()).kind).toBe("input");
  expect(
    (await script("await tools.refuse().catch((e) => { throw Object.assign(e, { kind: 'fatal' }) })")).status,
  ).toBe("done");
  expect((await outcome()).kind).toBe("input");
});

describe("calls that are open when the script returns", () => {
  test("are finished, with whatever follows them, if an await was forgotten", async () => {
    const send = spy();
    const { shown } = await openCode({ tools: { send }, policy: { allow: ["send"] } });
    expect(await shown("[1, 2].forEach(async (n) => tools.send(await tools.echo({ n }))); return 'sent'")).toBe("sent");
    expect(send.inputs).toEqual([{ n: 1 }, { n: 2 }]);
  });

  test("are given up, and named, if they lost a race", async () => {
    const asks = spy();
    const { script } = await openCode({ tools: { asks } });
    const run = await script("return Promise.race([tools.asks(), tools.echo({ won: true })])");
    expect(run).toMatchObject({
      status: "done",
      waits: [],
      text: expect.stringMatching(/^{"won":true}\n.*calls to: asks/),
    });
    expect(asks.inputs).toEqual([]);
  });
});

test("a script has no way out but its tools, and leaves nothing to the next", async () => {
  const { shown } = await openCode();
  const names = ["process", "require", "fetch", "std", "os", "WebAssembly", "WeakRef", "FinalizationRegistry", "host"];
  const text = await shown(`const outer = tools.echo.constructor("return globalThis")();
    Object.prototype.left = globalThis.left = 1;
    return ${JSON.stringify(names)}.filter((name) => outer[name] !== undefined).length`);
  expect(text).toBe("0");
  expect(await shown("await import('node:fs')")).toMatch(/could not load module/);
  expect(await shown("return [typeof left, typeof {}.left]")).toBe('["undefined","undefined"]');
});

test("any JSON crosses into a script and back unchanged", async () => {
  const values = await fc.sample(fc.jsonValue({ maxDepth: 3, stringUnit: "binary" }), { seed: 1, numRuns: 200 });
  const sent = JSON.parse(JSON.stringify([...values, "a\0b", JSON.parse('{"__proto__":{"a":1}}')]));
  const keep = spy({ effect: "read" });
  const { script } = await openCode({ tools: { keep, give: spy({ effect: "read", execute: () => sent }) } });
  await script("await tools.keep({ text: JSON.stringify(await tools.give()) })");
  expect(JSON.stringify(JSON.parse(keep.inputs[0].text))).toBe(JSON.stringify(sent));
});

test("any source compiles with its lines in place, or gives a syntax error", async () => {
  const piece = fc.constantFrom(
    "```ts",
    "```",
    "\n",
    "\r\n",
    "enum A {\na,\nb }",
    "let a: {\nb: 1 };",
    "type T =\n1;",
    "{",
    "}",
    "`",
    "/*",
    "<",
    "é",
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const code = `${pieces.join("")}\nmarker();`;
      const { javascript, problem } = new Source(code).compile();
      expect(javascript ?? problem).toMatch(/^(\(async|SyntaxError: )/);
      const lineOf = (text) => text.slice(0, text.indexOf("marker()")).split("\n").length;
      expect(javascript?.includes("marker()") ? lineOf(javascript) : lineOf(code)).toBe(lineOf(code));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a tool that is written as a server's method gets a hint", async () => {
  const { shown } = await openCode();
  expect(await shown("await tools.github.get_me({})")).toContain("`tools.server__tool(input)`");
});
