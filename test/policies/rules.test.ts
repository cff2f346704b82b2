import { expect, test } from "vitest";
import { agent, createRuntime, overrideTools } from "../../src/index.ts";
import { rulesPolicy } from "../../src/policies/rules.ts";
import { spy } from "../support/runs.ts";

async function decision(policy, input = {}, { name = "refund", ...options } = {}) {
  await using runtime = await createRuntime({ store: ":memory:" });
  const { status } = await runtime.call(agent({ name: "a", tools: { [name]: spy(options) }, policy }), name, input);
  return { done: "allow", waiting: "ask", failed: "deny" }[status];
}

test.each([
  [{}, { effect: "read" }, "allow"],
  [{}, { effect: "local" }, "allow"],
  [{}, {}, "ask"],
  [{ default: "allow" }, {}, "allow"],
  [{ default: "ask" }, { effect: "read" }, "ask"],
  [{ default: "deny" }, { effect: "read" }, "deny"],
  [{ default: "deny", allow: ["ref*"] }, {}, "allow"],
  [{ allow: ["refund"], ask: ["*"] }, {}, "ask"],
  [{ allow: ["refund"], ask: ["refund"], deny: ["*und"] }, {}, "deny"],
  [{ allow: ["ref"] }, {}, "ask"],
  [{ allow: ["refund"] }, { needsApproval: true }, "ask"],
  [{ default: "deny" }, { needsApproval: true }, "deny"],
  [{ allow: ["docs.search"] }, { name: "docsXsearch" }, "ask"],
  [{ default: "allow", deny: ["docs.search"] }, { name: "docs.search" }, "deny"],
  [{ default: "allow", deny: ["docs_search"] }, { name: "docs.search" }, "deny"],
  [{ default: "allow", deny: ["shell(git push *)"] }, { name: "shell" }, "allow"],
  [{ default: "allow", deny: ["shell(git push *)"] }, {}, "allow"],
  [{ allow: ["shell(git *)"] }, { name: "shell" }, "ask"],
])("the order of decisions: %j on %j is %s", async (policy, options, wanted) => {
  expect(await decision(policy, {}, options)).toBe(wanted);
});

const over100 = { allow: ["refund"], ask: [{ tool: "refund", when: { amount: { gt: 100 } } }] };
const under100 = { allow: [{ tool: "refund", when: { amount: { lte: 100 } } }] };
const noDrop = { default: "allow", deny: [{ tool: "*", when: { sql: { matches: "DROP\\s+TABLE" } } }] };
const ourPeople = { allow: [{ tool: "refund", when: { "to.email": { matches: "/@example\\.com$/" } } }] };

test.each([
  [over100, { amount: 100 }, "allow"],
  [over100, { amount: 100.01 }, "ask"],
  [over100, { amount: "250" }, "ask"],
  [over100, { amount: "a lot" }, "ask"],
  [over100, {}, "ask"],
  [under100, { amount: 5 }, "allow"],
  [under100, { amount: null }, "ask"],
  [under100, { amount: [5, 500] }, "ask"],
  [noDrop, { sql: "select 1" }, "allow"],
  [noDrop, { sql: "select 1;\ndrop\n  table orders" }, "deny"],
  [noDrop, { sql: ["select 1", "DROP TABLE orders"] }, "deny"],
  [noDrop, { sql: { text: "DROP\nTABLE orders" } }, "deny"],
  [noDrop, {}, "allow"],
  [ourPeople, { to: [{ email: "a@example.com" }, { email: "b@example.com" }] }, "allow"],
  [ourPeople, { to: [{ email: "a@example.com" }, { email: "b@elsewhere.test" }] }, "ask"],
  [ourPeople, { to: [] }, "ask"],
  [{ default: "allow", deny: [{ tool: "refund", when: { order: 7 } }] }, { order: "7" }, "deny"],
  [{ allow: [{ tool: "refund", when: { order: { in: [7, 8] }, urgent: { exists: false } } }] }, { order: 8 }, "allow"],
  [{ allow: [{ tool: "refund", when: { order: { notIn: [7] } } }] }, {}, "ask"],
  [{ allow: [{ tool: "refund", when: async ({ amount }) => amount < 10 }] }, { amount: 5 }, "allow"],
  [{ default: "allow", ask: [{ tool: "refund", when: ({ order }) => order.total > 10 }] }, {}, "deny"],
])("conditions, where doubt counts against the call (%#)", async (policy, input, wanted) => {
  expect(await decision(policy, input)).toBe(wanted);
});

test("the approver sees the rule and its reason, and the tool list shows the exceptions", async () => {
  const policy = {
    allow: ["refund"],
    ask: [{ tool: "refund", when: { amount: { gt: 100 } }, reason: "Finance signs these off." }],
  };
  await using runtime = await createRuntime({
    store: ":memory:",
    agents: [agent({ name: "a", tools: { refund: spy() }, policy })],
  });
  expect((await runtime.call("a", "refund", { amount: 250 })).waits[0].reason).toBe(
    "The rule `refund when amount > 100` asks first. Finance signs these off.",
  );
  expect((await runtime.tools("a")).tools).toMatchObject([
    { effect: "write", action: "allow", exceptions: ["ask refund when amount > 100"] },
  ]);
});

test.each([
  [{ deny: "refund" }, "must be a list"],
  [{ deny: [{ tool: "refund", when: { amount: { gtt: 1 } } }] }, "Closest: `gt`"],
  [{ deny: [{ tool: "refund", when: { amount: { gt: "1" } } }] }, "must be a number"],
  [{ deny: [{ tool: "refund", when: { sql: { matches: "(" } } }] }, "bad `matches`"],
  [{ deny: [{ tool: "refund", when: "amount > 100" }] }, "must be conditions"],
  [{ deny: [{ tool: "refund", when: { amount: [1, 2] } }] }, "use `in`"],
  [{ deny: [{ when: {} }] }, "needs a `tool`"],
  [{ deny: ["shell(curl * | sh)"] }, "one rule for each"],
  [{ deny: ["shell(echo 'a)"] }, "not closed"],
  [{ deny: ["shell(echo >)"] }, "needs a file"],
  [{ deny: ["shell( )"] }, "has no command"],
  [{ deny: ["shell(git push *"] }, "closing bracket"],
  [{ default: "alow" }, "Closest: `allow`"],
])("a malformed rule is refused when the agent is defined (%#)", (policy, message) => {
  expect(() => agent({ name: "a", policy })).toThrow(message);
});

test.each([
  ["shop__refnud", "shop__refund"],
  ["refund", "shop__refund"],
  ["mcp__shop__refund", "shop__refund"],
  ["Shop__*", "shop__refund"],
  ["shop__refund", undefined],
  ["*", undefined],
  ["deploy_to_production", undefined],
])("the rule %s is reported as meant for %s", (rule, meant) => {
  const warnings = rulesPolicy({ deny: [rule] }).review([{ tool: "shop__refund", originalName: "shop__refund" }], true);
  expect(warnings.map((text) => /does nothing\. Closest: `(.*)`/.exec(text)?.[1] ?? text)).toEqual(
    meant ? [meant] : [],
  );
});

test("a rule that matches no tool is a warning, unless the tool is only hidden", async () => {
  const tools = overrideTools({ refund: spy(), wipe: spy() }, { wipe: { hidden: true } });
  await using runtime = await createRuntime({ store: ":memory:" });
  const { warnings } = await runtime.tools(agent({ name: "a", tools, policy: { deny: ["wipe", "deploy_*"] } }));
  expect(warnings).toEqual(["The rule `deploy_*` matches no tool, so it does nothing."]);
});

test("so is a condition on an argument that the tool does not take", async () => {
  const tools = { refund: spy({ inputSchema: { type: "object", properties: { customer: {} } } }) };
  const deny = [{ "customer.id": 7 }, { "custmer.id": 7 }].map((when) => ({ tool: "refund", when }));
  await using runtime = await createRuntime({ store: ":memory:" });
  const { warnings } = await runtime.tools(agent({ name: "a", tools, policy: { deny } }));
  expect(warnings).toEqual([expect.stringMatching(/about `custmer`.*Closest: `customer`/)]);
});

test("a rule may spell a server as the config does", async () => {
  const call = { tool: "my_shop__pay", originalName: "my_shop__pay", input: {} };
  expect(await rulesPolicy({ deny: ["my.shop__p*"] }).forbid(call)).toContain("forbids");
});
