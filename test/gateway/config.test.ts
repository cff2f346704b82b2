import { expect, test } from "vitest";
import { gatewayAgent } from "../../src/config/gateway.ts";
import { createRuntime } from "../../src/index.ts";
import { createServer } from "../../src/server/index.ts";
import { loadJson, mistakeIn } from "../config/support.ts";
import { spy } from "../support/runs.ts";
import { openGateway } from "./support.ts";

test("`gateway` narrows the tools, adds to the rules and replaces limits", async () => {
  const tools = { a: spy(), b: spy(), c: spy(), d: spy(), hidden: spy() };
  const policy = { default: "allow", ask: ["a"], deny: ["b"] };
  const gateway = { tools: ["a", "b", "c", "d"], policy: { ask: ["c"], deny: ["d"] } };
  const { names, call } = await (await openGateway({ tools, policy, gateway })).connect();
  expect(await names()).toEqual(gateway.tools);
  const results = await Promise.all(gateway.tools.map((name) => call(name)));
  expect(results.map(({ status }) => status)).toEqual(["pending", "denied", "pending", "denied"]);

  const limits = { usd: 1, calls: 5, perDay: { usd: 9, calls: 7 } };
  const config = await loadJson({ limits, gateway: { limits: { usd: 2, perDay: { usd: 3 } } } });
  expect(config.runtimeOptions.agents.at(-1)).toMatchObject({
    name: "gateway",
    limits: { usd: 2, calls: 5, perDay: { usd: 3, calls: 7 } },
  });
});

test("a setup runs once for a workspace, and only for a tool that works on it", async () => {
  const duty = (kind, effect) => spy({ duty: kind, effect, untrusted: false });
  const [install, labels, check] = [duty("setup", "local"), duty("setup", "read"), duty("check", "local")];
  const edit = spy({ effect: "local", hasEffect: () => true });
  const { connect } = await openGateway({ tools: { install, labels, check, edit, look: spy({ effect: "read" }) } });
  const { call, names } = await connect();
  expect(await names()).toEqual(["edit", "look"]);
  await call("look");
  expect(install.inputs).toHaveLength(0);
  await call("edit", { n: 1 });
  await call("edit", { n: 2 });
  await (await connect({ as: "eve" })).call("edit");
  expect([edit, install, labels, check].map(({ inputs }) => inputs.length)).toEqual([3, 2, 0, 0]);
});

test.each([
  [{ agents: { gateway: {} } }, "gateway's own agent"],
  [{ agents: { triage: {} }, gateway: { agents: ["triag"] } }, "`triage`"],
  [{ gateway: { holdMS: 1 } }, "holdMs"],
  [{ gateway: { policy: { ask: [{ tool: "a", when: { b: { matches: "(" } } }] } } }, "gateway.policy"],
])("the config %j is refused", async (config, advice) => {
  expect(await mistakeIn({ "fairlead.json": config })).toContain(advice);
});

test("the library refuses settings that are wrong, or that would be ignored", async () => {
  expect(() => gatewayAgent({}, { holdMs: -1 })).toThrow("gateway.holdMs");
  expect(() => gatewayAgent({ tool: {} })).toThrow("`tools`");
  await using runtime = await createRuntime({ agents: [gatewayAgent({})], store: ":memory:" });
  expect(() => createServer({ runtime, gateway: { tools: ["a"] } })).toThrow("gatewayAgent()");
});
