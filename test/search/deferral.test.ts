import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { tool } from "../../src/index.ts";
import { fakeAnthropic } from "../../src/testing/fakes/index.ts";
import { codeTools } from "../../src/tools/code/index.ts";
import { ADAPTERS, runOn, runtimeOn, storeFile } from "../models/harness.ts";
import { calls, eventsOf, open, results, spy } from "../support/runs.ts";

const DATA = new URL("../../../shared/data/mcp-tools/", import.meta.url);
const filler = (count, prefix = "crm__") =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `${prefix}report_${n}`,
      spy({ effect: "read", description: `Report number ${n}. ${"Rows and columns. ".repeat(30)}` }),
    ]),
  );
const refundTool = (options = {}) =>
  spy({
    description: "Refund an order",
    inputSchema: { type: "object", properties: { id: { type: "string" } }, required: ["id"] },
    examples: [{ id: "A-1" }],
    ...options,
  });
const offered = (model, request = -1) => model.requests.at(request).tools.map(({ name }) => name);
const search = calls(["search_tools", { query: "refund my order" }]);

test("a few tools are all offered, with their examples, and there is no search", async () => {
  const { model, start } = await open(["Hi."], { tools: { refund: refundTool(), ...filler(1) } });
  await start();
  expect(offered(model)).toEqual(["crm__report_0", "refund"]);
  expect(model.requests[0].tools[1].description).toBe('Refund an order\nExample: {"id":"A-1"}');
});

test.each([
  ["servers' tools go first", { own: spy(), ...filler(100) }, ["own"]],
  ["the agent's own follow", { own: spy(), ...filler(100, "") }, []],
  ["a declared one stays", { crm__kept: spy({ exposure: "direct" }), ...filler(100) }, ["crm__kept"]],
  ["many small ones count too", Object.fromEntries(Array.from({ length: 130 }, (_, n) => [`t${n}`, spy()])), []],
])("past the limit, %s", async (_, tools, direct) => {
  const { model, start } = await open(["Hi."], { tools });
  await start();
  expect(offered(model)).toEqual([...direct, "search_tools", "call_tool"]);
});

test.each([
  ["through call_tool", ["call_tool", { name: "shop__refund", input: { id: "7" } }]],
  ["with its input encoded", ["call_tool", { name: "shop__refund", input: '{"id":"7"}' }]],
  ["by its name", ["shop__refund", { id: "7" }]],
])("a found tool that is called %s is judged, approved and journaled as itself", async (_, call) => {
  const refund = refundTool();
  const { runtime, model, start } = await open([search, calls(call), "Done."], {
    tools: { shop__refund: refund, ...filler(100) },
    policy: { allow: ["call_tool"] },
  });
  const { waits } = await start();
  expect(results(model)[0]).toContain('"required":["id"]');
  expect(waits).toMatchObject([{ tool: "shop__refund", input: { id: "7" } }]);
  expect(await runtime.approve(waits[0].id)).toMatchObject({ status: "done" });
  expect(refund.inputs).toEqual([{ id: "7" }]);
  expect((await eventsOf(runtime, "call.started")).map((event) => event.tool)).toEqual([
    "search_tools",
    "shop__refund",
  ]);
});

test("a tool that is exposed to code is reached by a script, which can search, and by nothing else", async () => {
  const refund = refundTool({ exposure: "code" });
  const code = 'const [{ name }] = await tools.search_tools({ query: "refund" }); return tools[name]({ id: "7" });';
  const { model, start } = await open([calls(["refund", { id: "6" }], ["run_code", { code }]), "Done."], {
    tools: [{ refund }, codeTools()],
    policy: { default: "allow" },
  });
  await start();
  expect(offered(model)).toEqual(["run_code", "search_tools"]);
  expect(results(model)[0]).toContain("only a script can call");
  expect(refund.inputs).toEqual([{ id: "7" }]);
});

test("one search gives only so much, names the other matches, and gives any of those when asked by name", async () => {
  const huge = (name: string) => [name, refundTool({ description: `Refund an order. ${"Terms. ".repeat(3000)}` })];
  const tools = Object.fromEntries(["shop__a", "shop__b", "shop__c"].map(huge));
  const { model, start } = await open([search, calls(["search_tools", { query: "shop__c" }]), "Done."], { tools });
  await start();
  const definedIn = (request: number) => results(model, request)[0].match(/(?<="name":")\w+/g);
  expect([definedIn(1), definedIn(2)]).toEqual([["shop__a"], ["shop__c"]]);
  expect(results(model, 1)[0]).toMatch(/\nshop__b: Refund an order.*\nshop__c: Refund an order/);
});

test("with nothing to run code, such a tool is deferred, with a warning", async () => {
  const { start } = await open(["Hi."], { tools: { refund: refundTool({ exposure: "code" }) } });
  expect((await start()).warnings).toEqual([expect.stringContaining("so they are deferred")]);
});

test("Claude is given a found tool among the messages, also after a restart, and the head of the request stays", async () => {
  await using fake = await fakeAnthropic([search, calls(["shop__refund", { id: "7" }]), "Done."]);
  const parts = {
    model: "fake/claude-sonnet-5-5",
    store: storeFile(),
    tools: { shop__refund: refundTool(), ...filler(100) },
    policy: {},
  };
  const { waits } = await runOn(fake, parts);
  await using runtime = await runtimeOn(fake, parts);
  expect(await runtime.approve(waits[0].id)).toMatchObject({ status: "done" });
  const [first, second, third] = fake.requests;
  expect(first.body.tools.map(({ name }) => name)).toEqual(["search_tools"]);
  expect(second.body.messages.at(-1).content[0]).toMatchObject({
    type: "tool_addition",
    tool: { definition: { name: "shop__refund" } },
  });
  expect(second.text.startsWith(first.text.slice(0, -2))).toBe(true);
  expect(third.text.startsWith(second.text.slice(0, -2))).toBe(true);
});

describe.each(ADAPTERS)("on $api", ({ start }) => {
  test("each request extends the last byte for byte, at 10,000 tools", async () => {
    const refund = refundTool();
    await using fake = await start([search, calls(["call_tool", { name: "shop__refund", input: { id: "7" } }]), "Ok."]);
    expect(await runOn(fake, { tools: { shop__refund: refund, ...filler(9999) } })).toMatchObject({ status: "done" });
    expect(refund.inputs).toEqual([{ id: "7" }]);
    for (const [index, { text }] of fake.requests.slice(1).entries())
      expect(text.startsWith(fake.requests[index].text.slice(0, -2))).toBe(true);
  });

  test("872 real tools load and are accepted, and the first request carries at most 15% of them", async ({ skip }) => {
    skip(!existsSync(DATA), "../shared/data is not here");
    const listed = readdirSync(DATA).flatMap((file) =>
      JSON.parse(readFileSync(new URL(file, DATA), "utf8")).map(({ name, description = "", inputSchema }) => ({
        name: `${file.replace(".json", "")}__${name}`,
        description: description ?? "",
        inputSchema,
      })),
    );
    const made = (some, exposure) =>
      Object.fromEntries(some.map(({ name, ...rest }) => [name, tool({ ...rest, exposure, execute() {} })]));
    await using fake = await start(["Hi."]);
    expect(listed).toHaveLength(872);
    expect(await runOn(fake, { tools: made(listed) })).not.toHaveProperty("warnings");
    expect(fake.requests[0].text.length).toBeLessThan(0.15 * JSON.stringify(listed).length);

    for (let from = 0; from < listed.length; from += 109) {
      const run = await runOn(fake, { tools: made(listed.slice(from, from + 109), "direct") });
      expect([run.status, run.warnings]).toEqual(["done", undefined]);
      expect(fake.requests.at(-1).text.match(/"description"/g).length).toBeGreaterThan(80);
    }
    expect(fake.refusals).toEqual([]);
  });
});
