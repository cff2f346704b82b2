import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { loadConfig } from "../../src/config/load.ts";
import { parseJson } from "../../src/config/parse-json.ts";
import { parseYaml } from "../../src/config/parse-yaml.ts";
import { locateStore } from "../../src/config/places.ts";
import { Source } from "../../src/config/source.ts";
import { createRuntime } from "../../src/index.ts";
import { load, mistakeIn, project } from "./support.ts";

test("no config is fine, and nothing is written", async () => {
  const cwd = project({});
  expect(await loadConfig({ cwd, env: {}, model: "ollama/qwen3" })).toMatchObject({
    file: undefined,
    dir: cwd,
    agents: [{ name: "default", model: "ollama/qwen3" }],
    warnings: [],
    runtimeOptions: { store: join(cwd, ".fairlead", "fairlead.db"), source: { model: "ollama/qwen3" } },
  });
  expect(readdirSync(cwd)).toEqual([]);
});

test("two configs, or a named one that is missing, are mistakes", async () => {
  expect(await mistakeIn({ "fairlead.json": {}, "fairlead.yml": "" })).toContain("fairlead.json, fairlead.yml");
  expect(await mistakeIn({}, { file: "other.json" })).toBe("There is no config file at other.json.");
});

test("state lives beside a named config, while servers run in the working folder", async () => {
  const cwd = project({ "conf/a.yaml": "servers: { s: { command: x } }" });
  expect(await loadConfig({ cwd, file: "conf/a.yaml", env: {} })).toMatchObject({
    stateDir: join(cwd, "conf", ".fairlead"),
    servers: { s: { options: { cwd } } },
    runtimeOptions: { source: { config: join(cwd, "conf", "a.yaml") } },
  });
});

test("the store is found in spite of mistakes elsewhere", async () => {
  const cwd = project({ "fairlead.json": { store: "${DATA}/runs.db", limits: "${UNSET}" }, ".env": "DATA=data" });
  expect((await locateStore({ cwd, env: {} })).store).toBe(join(cwd, "data", "runs.db"));
});

const ENCODINGS = {
  "a BOM": (text) => `\uFEFF${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "UTF-16": (text) => Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  "UTF-16 with no BOM": (text) => Buffer.from(text, "utf16le"),
};

test.each(Object.entries(ENCODINGS))("F29: files with %s load", async (_, encode) => {
  const dotenv = encode("WHO=Zoë\nOTHER=1\n");
  const json = await load({ "fairlead.json": encode('{\n"instructions": "Olá\\n${WHO}\\n"\n}'), ".env": dotenv });
  const yaml = await load({ "fairlead.yaml": encode("instructions: |\n  Olá\n  ${WHO}\n"), ".env": dotenv });
  expect([json.agents[0].instructions, yaml.agents[0].instructions]).toEqual(["Olá\nZoë\n", "Olá\nZoë\n"]);
});

test("F29: a missing brace gets its place, and the file is left alone", async () => {
  const text = '{\n  "mcpServers": {\n    "a": { "command": "x" }\n}\n';
  const cwd = project({ "fairlead.json": text });
  await expect(loadConfig({ cwd, env: {} })).rejects.toThrow("fairlead.json:5:1: A closing brace `}` is missing.");
  expect(readFileSync(join(cwd, "fairlead.json"), "utf8")).toBe(text);
});

test.each([
  ["json", '{\n "policy": {},\n "policy": {}\n}', "3:2: `policy` is given twice; the first is at fairlead.json:2:2"],
  ["json", "{ 'model': 1 }", "1:3: JSON needs plain double quotes"],
  ["json", '{ "model": "a"\n  "store": "b" }', "2:3: Expected a comma"],
  ["json", '{ "store": "C:\\data" }', "1:12: A backslash in this text must be doubled"],
  ["json", '{\u00A0"model": "a" }', "1:2: There is an invisible character (U+00A0)"],
  ["json", '"mcpServers": {}', "1:13: The config has ended before this"],
  ["json", "[]", "1:1: The config must be an object"],
  ["json", '{ "tools": { "__proto__": {} } }', "1:14: `__proto__` cannot"],
  ["json", Buffer.from('{ "instructions": "olé" }', "latin1"), "1:22: This character is not UTF-8"],
  ["json", "```json\n{}\n```", "1:1: This is a Markdown code fence"],
  ["yaml", "model:\u00A0a\nstore: b", "1:7: This is a no-break space"],
  ["yaml", "model: a\nmodel: b", "2:1: `model` is given twice"],
  ["yaml", "policy:\n\tdeny: []", "2:1: YAML is indented with spaces"],
  ["yaml", "policy:\n  deny:\n    - *_delete", "3:7: No anchor has this name. Quote a pattern"],
  ["yaml", "model: a\n---\nmodel: b", "2:1: The config must be one YAML document"],
  ["yaml", "model: !ENV MODEL", "1:8: YAML tags are not supported"],
  ["yaml", "tools:\n  a:\n    undo:\n      input: {{input}}", "4:15: A key must be text. Quote a reference"],
  ["yaml", "tools: &a\n  x: *a", "2:6: This alias is inside its own anchor"],
])("F29: broken %s is placed and explained: %s", async (format, text, expected) => {
  expect(await mistakeIn({ [`fairlead.${format}`]: text })).toContain(`fairlead.${format}:${expected}`);
});

test.each([
  ["fairlead.json", ""],
  ["fairlead.jsonc", "// later\n"],
  ["fairlead.yaml", "# later\n"],
])("an empty %s sets nothing, and says so", async (name, text) => {
  expect((await load({ [name]: text })).warnings).toEqual([expect.stringContaining("is empty")]);
});

test("YAML anchors, merge keys and blank keys work", async () => {
  const text =
    "servers:\n  a: &base\n    command: x\n    env:\n  b:\n    command: y\n    <<: *base\npolicy:\n  deny:\nlimits:\n";
  expect((await load({ "fairlead.yaml": text })).servers).toMatchObject({
    a: { options: { command: "x" } },
    b: { options: { command: "y" } },
  });
});

const bomb = (line) =>
  ["a0: &a0 {x: y}", ...Array.from({ length: 20 }, (_, n) => line(n + 1, `*a${n},`.repeat(9)))].join("\n");

test.each([
  ["a large file", "json", " ".repeat(1_000_001), "over the limit of 1,000,000 bytes"],
  ["deep JSON", "json", "[".repeat(900_000), "nested more than 50 levels"],
  ["deep YAML brackets", "yaml", "[".repeat(900_000), "nested more than 50 levels"],
  ["deep YAML lists", "yaml", "- ".repeat(400_000), "nested more than 50 levels"],
  ["an alias bomb", "yaml", bomb((n, aliases) => `a${n}: &a${n} [${aliases}]`), "expands to more than"],
  ["a merge bomb", "yaml", bomb((n, aliases) => `a${n}: &a${n} {<<: [${aliases}]}`), "expands to"],
])("%s is refused quickly", async (_, format, text, expected) => {
  const startedAt = Date.now();
  expect(await mistakeIn({ [`fairlead.${format}`]: text })).toContain(expected);
  expect(Date.now() - startedAt).toBeLessThan(5000);
});

test("whatever is written as JSON or YAML is read back the same", async () => {
  const value = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })).map((each) => JSON.stringify(each));
  const property = fc.property(
    value.filter((text) => !/"(__proto__|<<)"/.test(text)),
    (text) => {
      expect(parseJson(new Source("f", `// a comment\n${text}`))).toEqual(JSON.parse(text));
      expect(parseYaml(new Source("f", stringify(JSON.parse(text))))).toEqual(JSON.parse(text));
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test.each(["json", "yaml"])("a damaged %s config loads or gets a placed usage error", async (format) => {
  const config = {
    servers: { a: { command: "x", args: [1, "${A:-b}"] } },
    policy: { ask: [{ tool: "a__*", when: { n: { gt: 1 } } }] },
    tools: { a__b: { undo: { tool: "a__c", input: { id: "{{output.id}}" } } } },
  };
  const text = format === "json" ? JSON.stringify(config) : stringify(config);
  const junk = fc.string({ unit: fc.constantFrom(...'{}[]:,"\n -*&!$#1x'.split("")), maxLength: 3 });
  const property = fc.asyncProperty(fc.nat(text.length), fc.nat(6), junk, async (at, cut, added) => {
    const damaged = text.slice(0, at) + added + text.slice(at + cut);
    const outcome = await load({ [`fairlead.${format}`]: damaged }).then(
      () => "loaded",
      (error) => `${error.code} ${error.message}`,
    );
    expect(outcome).toMatch(/^loaded$|^usage .*fairlead\.\w+:\d+:\d+: /);
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

test("a TypeScript config holds function tools, toolsets, a model and predicates, and sees .env", async () => {
  onTestFinished(() => void Reflect.deleteProperty(process.env, "FAIRLEAD_TEST_GREETING"));
  const from = (path) => JSON.stringify(import.meta.resolve(`../../src/${path}`));
  const config = await load({
    ".env": "FAIRLEAD_TEST_GREETING=hello",
    "fairlead.config.ts": `
      import { defineConfig } from ${from("config/define.ts")};
      import { tool } from ${from("index.ts")};
      import { scriptedModel } from ${from("testing/index.ts")};
      const greet = tool({ description: "\${kept}", inputSchema: {}, execute: () => process.env.FAIRLEAD_TEST_GREETING });
      export default defineConfig({
        model: scriptedModel(({ results }) => results[0] ?? { calls: [{ tool: "greet" }] }),
        tools: { greet, "gr*": { effect: "read" } },
        toolsets: [{ list: () => ({ wave: greet }) }],
        policy: { deny: [{ tool: "wave", when: (input: any) => input.rude }, { tool: "wave", when: { at: { matches: /boss/ } } }] },
      });`,
  });
  await using runtime = await createRuntime(config.runtimeOptions);
  expect(await runtime.run("default", "go")).toMatchObject({ status: "done", text: "hello" });
  expect((await runtime.call("default", "wave", { rude: true })).reason).toContain("policy denies");
  expect((await runtime.call("default", "wave", { at: "the boss" })).reason).toContain("policy denies");
  expect(await runtime.call("default", "wave", {})).toMatchObject({ status: "waiting" });
});

test.each([
  ["export default {\n  limits: {\n    step: 5 } };", "3:5: `limits.step`: There is no such key. Closest: `steps`."],
  ["export const config = {};", "1:1: The config has no default export"],
  ["\nthrow new Error('not today');", "2:7: not today"],
  ["export default {\n  a b\n};", "2:1: "],
])("a mistake in a TypeScript config is placed: %s", async (text, expected) => {
  expect(await mistakeIn({ "fairlead.config.ts": text })).toContain(`fairlead.config.ts:${expected}`);
});
