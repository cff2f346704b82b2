import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { configJsonSchema } from "../../src/config/schema.ts";
import { validator } from "../../src/core/schema/schema.ts";
import { createRuntime } from "../../src/index.ts";
import { httpShop, stdioShop } from "../mcp/support.ts";
import { load, loadJson, mistakeIn } from "./support.ts";

test.each([
  ["modle: a/b", "1:1: `modle`: There is no such key. Closest: `model`."],
  ["deny: [x]", "1:1: `deny`: There is no such key. It goes inside `policy`."],
  ["github: { command: x }", "1:1: `github`: There is no such key. A server goes inside `mcpServers`."],
  ['limits:\n  usd: "5"', "2:3: `limits.usd`: Expected a number, not text. Remove the quotes."],
  ["limits:\n  usd: -1", "2:3: `limits.usd`: It must be 0 or more."],
  ["limits:\n  usd:", "2:3: `limits.usd`: Expected a number, not an empty value."],
  ["rollback: yes", "1:1: `rollback`: Expected true or false, not text."],
  ["batch: abrot", "1:1: `batch`: It cannot be `abrot`. Closest: `abort`."],
  ["policy:\n  deny: x", '2:3: `policy.deny`: Expected a list, not text. For example: ["github__get_*"]'],
  ["policy:\n  ask:\n    - a\n    - when: {}", "4:7: `policy.ask[1].tool`: It is missing. Expected text."],
  [
    "policy:\n  allow:\n    - tool: a\n      when:",
    "4:7: `policy.allow[0].when`: Expected an object, not an empty value.",
  ],
  [
    "policy:\n  ask:\n    - tool: a\n      when:\n        n: { gtt: 1 }",
    "5:14: `policy.ask[0].when.n.gtt`: There is no such key. Closest: `gt`.",
  ],
  [
    "agents:\n  a:\n    policy:\n      deny:\n        - tool: a\n          when:\n            q: { matches: ( }",
    "7:13: `agents.a.policy.deny[0].when.q`: The condition on `q` has a bad `matches`",
  ],
  ["agents:\n  default: {}", "2:3: `agents.default`: That is the top-level agent's name."],
  [
    'tools:\n  a:\n    undo:\n      tool: b\n      input: { id: "{{ouput.id}}" }',
    "5:7: `tools.a.undo.input`: A reference here cannot start with `ouput`. Closest: `output`.",
  ],
  ["tools:\n  a:\n    failWhen: emtpy", '3:5: `tools.a.failWhen`: Expected "empty", an object, or a list, not text.'],
  ["providers:\n  p:\n    baseURL: x", "3:5: `providers.p.baseURL`: There is no such key. Closest: `baseUrl`."],
  ["providers:\n  p:\n    baseUrl: localhost", "3:5: `providers.p.baseUrl`: It must be a URL"],
  ["servers:\n  s:\n    comand: x", "3:5: `servers.s.comand`: There is no such key. Closest: `command`."],
  ["servers:\n  s:\n    args: []", "2:3: `servers.s`: It needs either a `command` or a `url`"],
  ["servers:\n  s:\n    command: x\n    args: -y", "4:5: `servers.s.args`: Expected a list, not text. For example:"],
  ["servers:\n  s:\n    url: example.com", "3:5: `servers.s.url`: The MCP server `s` needs a `url` that starts with"],
  ["servers:\n  a.b: { command: x }\nmcpServers:\n  a_b: { command: x }", "2:3: `servers.a.b`: Its tools would start"],
])("a mistake gets its place, its key and a fix: %j", async (text, expected) => {
  expect(await mistakeIn({ "fairlead.yaml": text })).toContain(`fairlead.yaml:${expected}`);
});

test("several mistakes are reported together, in the file's order", async () => {
  const message = await mistakeIn({ "fairlead.json": { retry: 1, modle: "x", limits: { steps: [] } } });
  expect(message.match(/:\d+:\d+: `[\w.]+`/g)).toEqual([":2:3: `retry`", ":3:3: `modle`", ":5:5: `limits.steps`"]);
});

test("agents inherit from the top level, and `model` replaces only the top-level one", async () => {
  const config = {
    model: "ollama/a",
    instructions: "Be brief.",
    limits: { usd: 1, steps: 5, perDay: { usd: 9 } },
    principals: { "*": { perDay: { usd: 2 } } },
    agents: { plain: {}, own: { model: "ollama/c", limits: { steps: 7, perDay: { calls: 3 } } } },
  };
  const { agents, runtimeOptions } = await load({ "fairlead.json": config }, { model: "ollama/b" });
  expect(agents).toMatchObject([
    { name: "default", model: "ollama/b" },
    { name: "plain", model: "ollama/b", instructions: "Be brief.", limits: config.limits },
    { name: "own", model: "ollama/c", limits: { usd: 1, steps: 7, perDay: { usd: 9, calls: 3 } } },
  ]);
  expect(runtimeOptions.principals).toEqual(config.principals);
});

test("agents share one server, narrow its tools, and cannot lift a top-level deny", async () => {
  const shop = stdioShop();
  const config = await loadJson({
    mcpServers: { shop: shop.options },
    policy: { deny: ["shop__refund"] },
    tools: { shop__refund: { undo: { tool: "shop__cancel_refund" } } },
    agents: { clerk: { tools: ["shop__refund", "shop__get_*", "shop__pdi"], policy: { allow: ["*"], deny: [] } } },
  });
  await using runtime = await createRuntime(config.runtimeOptions);
  expect((await runtime.tools("default")).tools.length).toBeGreaterThan(2);
  expect(await runtime.tools("clerk")).toMatchObject({
    tools: [
      { name: "shop__get_order", action: "allow" },
      { name: "shop__refund", action: "deny" },
    ],
    warnings: [expect.stringContaining("Closest: `shop__pid`"), expect.stringContaining("calls `shop__cancel_refund`")],
  });
  expect(shop.entries("start")).toHaveLength(1);
});

test("another host's tool filters hold, and a switched-off server's overrides are quiet", async () => {
  const { url } = await httpShop();
  const config = await loadJson({
    mcpServers: { a: { url, includeTools: ["pid", "refund"], disabledTools: ["refund"] }, b: { url, disabled: true } },
    tools: { b__refund: { usd: 1 } },
  });
  await using runtime = await createRuntime(config.runtimeOptions);
  expect(await runtime.tools("default")).toMatchObject({ tools: [{ name: "a__pid" }], warnings: [] });
});

const published = () => JSON.parse(readFileSync(new URL("../../fairlead.schema.json", import.meta.url), "utf8"));

test("fairlead.schema.json is current (run `node scripts/write-schema.ts` if not)", () => {
  expect(published()).toEqual(configJsonSchema());
});

test("the examples in the docs load, and pass the published schema, which refuses a typo", async () => {
  const check = validator(published());
  const docs = ["config", "mcp"].map((name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), "utf8"));
  const examples = [...docs.join("").matchAll(/```json\n(.*?)```/gs)].map(([, text]) => JSON.parse(text));
  expect(examples.length).toBeGreaterThan(2);
  for (const example of examples) {
    expect((await loadJson(example)).warnings).toEqual([]);
    expect((await check(example)).problem).toBeUndefined();
  }
  expect((await check({ limits: { step: 1 } })).problem).toContain("step");
});

test.each([
  [{ cascde: ["a/a", "b/b"] }, /^[^\n]*`model.cascde`: There is no such key. Closest: `cascade`.$/],
  [{ vote: ["a/a", 3] }, /^[^\n]*`model.vote\[1\]`: Expected[^\n]*$/],
])("a mistake in the model %j is named alone", async (model, message) => {
  await expect(loadJson({ model })).rejects.toThrow(message);
});

test("an agent cannot loosen the top level's read-only mode", async () => {
  const { agents } = await loadJson({
    policy: { mode: "read-only" },
    agents: { a: { policy: { mode: "plan-first" } } },
  });
  expect(agents.map(({ policy }) => policy.mode)).toEqual(["read-only", "read-only"]);
});
