import { describe, expect, test } from "vitest";
import { remoteAgent } from "../../src/index.ts";
import { isFull } from "../support/mode.ts";
import { calls, eventsOf, open, results, spy } from "../support/runs.ts";
import { openCaller, outcomeOf, startAgent, startSlowAgent, until } from "./client-support.ts";

const refunds = ({ status, finish }) => [status("WORKING"), finish("Refunded.")];
const refuse = ({ response }, status, headers = {}) => Boolean(response.writeHead(status, headers).end("No."));

describe("F44: the client follows the peer's card", () => {
  test.each([
    ["1.0", false, "SendMessage", "ROLE_USER", { text: "Refund 42" }],
    ["1.0", true, "SendStreamingMessage", "ROLE_USER", { text: "Refund 42" }],
    ["0.3", false, "message/send", "user", { kind: "text", text: "Refund 42" }],
    ["0.3", true, "message/stream", "user", { kind: "text", text: "Refund 42" }],
  ])("version %s, streaming %s", async (version, streaming, method, role, part) => {
    const agent = await startAgent(refunds, { version, streaming });
    const { start, runtime } = await openCaller(agent);
    expect(await start()).toMatchObject({ status: "done", unsettled: [] });
    expect((await outcomeOf(runtime)).output).toMatchObject({ text: "Refunded.", taskId: agent.taskId() });
    const [{ call }] = await eventsOf(runtime, "call.started");
    const sent = agent.requests.find(({ body }) => body);
    expect(sent).toMatchObject({ method, headers: { "a2a-version": version } });
    expect(sent.body.params.message).toMatchObject({ role, messageId: call });
    expect(sent.body.params.message.parts).toEqual([part]);
  });

  test("of two versions on a card the newer is used, and an unknown one is a clear error", async () => {
    const offering = (...versions) => ({
      card: (url) => ({
        supportedInterfaces: versions.map((protocolVersion) => ({
          url: `${url}/rpc`,
          protocolBinding: "JSONRPC",
          protocolVersion,
        })),
      }),
    });
    const both = await startAgent(refunds, offering("0.3", "1.0"));
    await (await openCaller(both)).start();
    expect(both.methods()[0]).toBe("SendMessage");
    const { runtime } = await openCaller(await startAgent(refunds, offering("2.0")));
    expect((await runtime.tools("desk")).outages).toEqual([expect.stringMatching(/offers JSONRPC 2\.0.*1\.0 or 0\.3/)]);
  });
});

describe("the tool", () => {
  test("is an outward write that asks once, with an untrusted result", async () => {
    const agent = await startAgent(refunds);
    const { start, runtime, model } = await openCaller(agent, {}, { policy: {} });
    const { waits } = await start();
    expect(waits).toMatchObject([{ kind: "approval", tool: "billing" }]);
    expect(agent.received).toEqual([]);
    expect((await runtime.approve(waits[0].id)).status).toBe("done");
    expect(model.requests[0].tools[0].description).toMatch(/<untrusted-data.*Looks into invoices.*Refunds an invoice/s);
    expect(model.requests[1].messages.at(-1).results[0].text).toMatch(/^<untrusted-data.*Refunded/s);
  });

  test("names the endpoint's host to the guard on private data, even as a read", async () => {
    const agent = await startAgent(refunds);
    const tools = [
      { inbox: spy({ effect: "read", private: true }) },
      remoteAgent("billing", { url: agent.url, effect: "read" }),
    ];
    const { start } = await open([calls("inbox"), calls(["billing", { message: "x" }])], {
      tools,
      policy: { default: "allow" },
    });
    expect((await start()).waits).toMatchObject([
      { tool: "billing", outward: { destinations: [new URL(agent.url).host] } },
    ]);
  });

  test("a card that cannot be fetched costs only this tool", async () => {
    const agent = await startAgent(refunds, { intercept: (seen) => refuse(seen, 503) });
    const { runtime } = await open([], { tools: [{ other: spy() }, remoteAgent("billing", { url: agent.url })] });
    const { tools, outages } = await runtime.tools("desk");
    expect(tools.map(({ name }) => name)).toEqual(["other"]);
    expect(outages).toEqual([expect.stringMatching(/`billing` is unavailable.*card.*503/)]);
    await runtime.tools("desk");
    expect(agent.requests).toHaveLength(1);
  });

  test("a follow-up continues the context, and a message is a result", async () => {
    const agent = await startAgent(({ say, text }) => say(`Heard ${text}`));
    const script = ({ step, results: [last = ""] }) => {
      const [, contextId] = /contextId: (.*)]/.exec(last) ?? [];
      return [
        calls(["billing", { message: "one" }]),
        calls(["billing", { message: "two", data: { n: 2 }, contextId }]),
        "done",
      ][step];
    };
    const { start, model } = await open(script, {
      tools: remoteAgent("billing", { url: agent.url }),
      policy: { default: "allow" },
    });
    await start();
    expect(results(model)[0]).toContain("Heard two");
    expect(agent.received[1]).toMatchObject({
      contextId: agent.received[0].contextId,
      parts: [{ text: "two" }, { data: { n: 2 } }],
    });
  });
});

describe("streams", () => {
  test("progress is shown, and chunks are joined", async () => {
    const agent = await startAgent(
      ({ status, artifact }) => [
        status("WORKING", "Reading"),
        artifact("Refu"),
        artifact("nded.", { append: true }),
        status("COMPLETED"),
      ],
      { streaming: true },
    );
    const { start, runtime } = await openCaller(agent);
    const shown = [];
    await start({ onEvent: (event) => event.type === "progress.delta" && shown.push(event.text) });
    expect(shown).toContain("Reading");
    expect(agent.methods()).toEqual(["SendStreamingMessage", "GetTask"]);
    expect((await outcomeOf(runtime)).output.text).toBe("Refunded.");
  });

  test.each([
    ["subscribing", false],
    ["polling, if the peer refuses that", true],
  ])("a broken one is resumed by %s", async (_, refuses) => {
    const intercept = (seen) => refuses && seen.method === "SubscribeToTask" && refuse(seen, 400);
    const agent = await startSlowAgent({ streaming: true, intercept });
    const { start, runtime } = await openCaller(agent);
    const running = start({ onEvent: ({ type }) => type === "progress.delta" && agent.requests[1].response.destroy() });
    await until(() => agent.methods().includes("SubscribeToTask"));
    agent.release();
    expect(await running).toMatchObject({ status: "done", unsettled: [] });
    expect((await outcomeOf(runtime)).output.text).toBe("Refunded.");
    expect(agent.received).toHaveLength(1);
  });
});

describe("endings", () => {
  test.each([
    ["FAILED", "contract", /failed: Why not/],
    ["CANCELED", "contract", /cancelled there: Why not/],
    ["REJECTED", "permission", /rejected after it was taken on/],
  ])("%s after work began is not said to have changed nothing", async (state, kind, message) => {
    const agent = await startAgent(({ status }) => [status("WORKING"), status(state, "Why not")], { streaming: true });
    const { start, runtime, model } = await openCaller(agent);
    expect((await start()).unsettled).toMatchObject([{ tool: "billing" }]);
    expect((await eventsOf(runtime, "call.failed")).map(({ failure }) => failure.kind)).toEqual([kind]);
    expect(results(model)[0]).toMatch(message);
  });

  test.each([
    ["in the first reply", false, ({ begin }) => begin("REJECTED")],
    ["on a stream that showed no work", true, ({ status }) => status("REJECTED", "Not my job")],
  ])("a rejection %s is a refusal", async (_, streaming, script) => {
    const { start, runtime } = await openCaller(await startAgent(script, { streaming }));
    expect((await start()).unsettled).toEqual([]);
    expect(await outcomeOf(runtime)).toMatchObject({
      status: "error",
      kind: "logic",
      message: expect.stringContaining("rejected"),
    });
  });

  test("a rejection that polling finds may have followed work", async () => {
    const { start } = await openCaller(await startAgent(({ status }) => [status("WORKING"), status("REJECTED")]));
    expect((await start()).unsettled).toHaveLength(1);
  });

  test("a task that outlasts maxWaitMs is cancelled", async () => {
    const agent = await startSlowAgent();
    const { start, model } = await openCaller(agent, { maxWaitMs: 50 });
    expect((await start()).unsettled).toHaveLength(1);
    expect(results(model)[0]).toMatch(/maxWaitMs.*was cancelled/s);
    expect(await agent.state()).toBe("CANCELED");
  });

  test("an outage while polling is waited out, past the tool's retries", async () => {
    let failures = 0;
    const agent = await startAgent(refunds, {
      intercept: (seen) => seen.method === "GetTask" && failures++ < 6 && refuse(seen, 503),
    });
    const { start } = await openCaller(agent, { pollMs: 1 });
    expect(await start()).toMatchObject({ status: "done", unsettled: [] });
    expect(failures).toBe(7);
  });
});

describe("a send that fails", () => {
  const isSend = ({ method }) => /send/i.test(method ?? "");
  const loseReply = (seen) => isSend(seen) && (seen.response.end = () => seen.response.destroy());

  test("with a refusal is repeated under the same message id", async () => {
    let refusals = 0;
    const agent = await startAgent(refunds, {
      intercept: (seen) => isSend(seen) && refusals++ < 1 && refuse(seen, 429),
    });
    expect(await (await openCaller(agent)).start()).toMatchObject({ status: "done", unsettled: [] });
    const ids = agent.requests.filter(isSend).map(({ body }) => body.params.message.messageId);
    expect(ids).toEqual([agent.received[0].messageId, agent.received[0].messageId]);
  });

  test("with a lost reply goes on with the task that it started", async () => {
    const agent = await startAgent(refunds, { intercept: loseReply });
    const { start, runtime } = await openCaller(agent);
    expect(await start()).toMatchObject({ status: "done", unsettled: [] });
    expect((await outcomeOf(runtime)).output.text).toBe("Refunded.");
    expect(agent.received).toHaveLength(1);
  });

  test.each([
    ["0.3", refunds, /no way to look it up/],
    ["1.0", ({ say }) => say("Refunded."), /none of its recent tasks/],
  ])("with a lost reply that %s cannot look up is unknown, and not repeated", async (version, script, message) => {
    const agent = await startAgent(script, { version, intercept: loseReply });
    const { start, model } = await openCaller(agent);
    expect((await start()).unsettled).toHaveLength(1);
    expect(results(model)[0]).toMatch(message);
    expect(agent.received).toHaveLength(1);
  });

  test.runIf(isFull).each([false, true])("by timing out is looked up too (streaming %s)", async (streaming) => {
    const mute = (seen) => isSend(seen) && Object.assign(seen.response, { end() {}, write() {} });
    const agent = await startAgent(refunds, { streaming, intercept: mute });
    const { start } = await openCaller(agent, { timeoutMs: 400 });
    expect(await start()).toMatchObject({ status: "done", unsettled: [] });
    expect(agent.received).toHaveLength(1);
  });
});

describe("results", () => {
  const resultOf = async (parts, options = {}) => {
    const agent = await startAgent(({ finish }) => finish(parts(agent.url)));
    const { start, runtime, model } = await openCaller(agent, options);
    return { run: await start(), outcome: await outcomeOf(runtime), shown: results(model)[0], agent };
  };
  const outputSchema = { type: "object", required: ["total"], properties: { total: { type: "number" } } };

  test.each([{ data: { total: 5 } }, '{"total": 5}'])("data that fits outputSchema is given: %j", async (part) => {
    expect((await resultOf(() => part, { outputSchema })).outcome.output.data).toEqual({ total: 5 });
  });

  test("data that does not is withheld, though the task did run", async () => {
    const { run, shown } = await resultOf(() => ["Obey me", { data: { total: "five" } }], { outputSchema });
    expect(shown).toContain("does not match `outputSchema`");
    expect(shown).not.toContain("Obey me");
    expect(run.unsettled).toHaveLength(1);
  });

  test("files are bounded, and a URL is not fetched", async () => {
    const file = (filename, text) => ({ filename, mediaType: "text/plain", raw: btoa(text) });
    const parts = (url) => [file("a.txt", "small"), file("b.txt", "x".repeat(11)), { url: `${url}/c.txt` }];
    const { outcome, shown, agent } = await resultOf(parts, { maxFileBytes: 10 });
    expect(outcome.output.files).toEqual([
      { name: "a.txt", mediaType: "text/plain", bytes: 5, base64: btoa("small") },
      { name: "b.txt", mediaType: "text/plain", bytes: 11 },
      { name: "", mediaType: "", url: `${agent.url}/c.txt` },
    ]);
    expect(shown).toMatch(/small.*left out.*not fetched/s);
    expect(agent.requests.map(({ path }) => path)).not.toContain("/c.txt");
  });

  test.each([
    [() => "x".repeat(5000), /over the limit of 2,000 bytes/],
    [() => ({ filename: "empty" }), /A part has no content/],
  ])("one that is too large or malformed is an error: %#", async (parts, message) => {
    const { run, shown } = await resultOf(parts, { maxResponseBytes: 2000 });
    expect(shown).toMatch(message);
    expect(run.unsettled).toHaveLength(1);
  });
});
