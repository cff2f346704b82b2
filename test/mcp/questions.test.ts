import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { readElicitation, toQuestion, toResponse } from "../../src/tools/mcp/elicitation.ts";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { Switchboard } from "../../src/tools/mcp/switchboard.ts";
import { overrideTools } from "../../src/tools/overrides/index.ts";
import { calls, results, tempStore } from "../support/runs.ts";
import { gated, httpOffice, reference, sloppy, stdioOffice } from "./support.ts";

const OFFICES = [
  ["newer, stdio", async () => stdioOffice()],
  ["newer, HTTP", () => httpOffice()],
  ["older, stdio", async () => stdioOffice("older")],
  ["older, HTTP", () => httpOffice("older")],
] as const;

test.each(OFFICES)("a form becomes a wait, and its answer or refusal reaches the server (%s)", async (_, make) => {
  const office = await make();
  const { runtime, call } = await gated(office.options);
  const { waits } = await call("book", { trip: "Rome" });
  expect(waits).toMatchObject([
    { kind: "question", question: "The MCP server `s` asks: Which seat to Rome?", schema: { required: ["seat"] } },
  ]);
  await expect(runtime.answer(waits[0].id, { seat: 4 })).rejects.toThrow("seat");
  expect(await runtime.answer(waits[0].id, { seat: "4A" })).toMatchObject({ output: "Rome: 4A", unsettled: [] });

  const refused = await runtime.deny((await call("book", { trip: "Oslo" })).waits[0].id);
  expect(refused).toMatchObject({ reason: expect.stringContaining("Not booked"), unsettled: [] });
  expect(office.entries("booked")).toEqual([{ type: "booked", to: "Rome", seat: "4A", meal: true, state: "held: é" }]);
  expect(office.entries("asked")).toHaveLength(2);
});

test("the questions of one round are put in turn, and a link shows its true host", async () => {
  const { runtime, call } = await gated((await httpOffice()).options);
  const [page] = (await call("pay")).waits;
  expect(page.question).toMatch(/open https:\/\/xn--[\w-]+\.example\/1 and then answer "done". It says: Pay here/);
  await expect(runtime.answer(page.id, "no")).rejects.toThrow("done");
  const [form] = (await runtime.answer(page.id, "done")).waits;
  expect(JSON.parse((await runtime.deny(form.id)).output)).toEqual({
    page: { action: "accept" },
    seat: { action: "decline" },
  });
});

test("an older server that refuses a call until a page is visited is called again afterwards, or not at all", async () => {
  const { runtime, call } = await gated(reference("everything"));
  const visit = (url: string) => call("trigger-url-elicitation", { url, errorPath: true });
  const second = await runtime.answer((await visit("https://example.com/a")).waits[0].id, "done");
  expect(second.waits[0].question).toContain("https://example.com/a");
  expect((await runtime.answer(second.waits[0].id, "done")).output).toContain("User completed");
  const declined = await runtime.deny((await visit("https://example.com/b")).waits[0].id);
  expect(declined).toMatchObject({ reason: expect.stringContaining("that was declined"), unsettled: [] });
});

test.each([
  ["newer", 0],
  ["older", 1],
] as const)("a write that is cancelled at its question is in doubt only if it was open (%s)", async (era, doubts) => {
  const office = await httpOffice(era);
  const { runtime, call } = await gated(office.options);
  const run = await runtime.cancel((await call("book", { trip: "Rome" })).id);
  expect(run.unsettled).toHaveLength(doubts);
  const cancels = () => office.requests.filter(({ method }) => method === "notifications/cancelled");
  await expect.poll(cancels, { timeout: 10_000 }).toHaveLength(doubts);
  expect(office.entries("booked")).toEqual([]);
});

test("a read whose open call was lost starts again, and the person is not asked twice", async () => {
  const office = stdioOffice("older");
  const store = tempStore();
  const start = () =>
    gated(office.options, {
      store,
      tools: overrideTools(mcpServer("s", office.options), { s__book: { effect: "read" } }),
    });
  const first = await start();
  const { waits } = await first.call("book", { trip: "Rome" });
  await first.runtime.close();
  const { runtime } = await start();
  expect(await runtime.answer(waits[0].id, { seat: "1B" })).toMatchObject({ status: "done", output: "Rome: 1B" });
  expect(office.entries("asked")).toHaveLength(2);
});

test("over HTTP, an older server's questions reach the runs that caused them", async () => {
  const { runtime, call } = await gated((await httpOffice("older")).options);
  const [slow, quick] = await Promise.all([
    call("book", { trip: "Rome", afterMs: 300 }),
    call("book", { trip: "Oslo" }),
  ]);
  expect([slow.waits[0].question, quick.waits[0].question]).toEqual([
    expect.stringContaining("Rome"),
    expect.stringContaining("Oslo"),
  ]);
  expect((await runtime.answer(slow.waits[0].id, { seat: "1" })).output).toBe("Rome: 1");
});

test("over stdio, an older server's question is never given to a run on a guess", async () => {
  const { runtime, call, names } = await gated(stdioOffice("older").options);
  await names();
  const [other, asker] = await Promise.all([call("grind", { steps: 1, stepMs: 600 }), call("book", { trip: "Rome" })]);
  expect(other.output).toBe("ground");
  const later = await call("book", { trip: "Oslo" });
  expect((await runtime.answer(asker.waits[0].id, { seat: "1" })).output).toBe("Rome: 1");
  expect((await runtime.answer(later.waits[0].id, { seat: "2" })).output).toBe("Oslo: 2");

  const rivals = await Promise.all(["Rome", "Oslo"].map((trip) => call("book", { trip, afterMs: 600 })));
  expect(rivals.map(({ reason }) => reason)).toEqual(Array(2).fill(expect.stringContaining("Not booked")));
});

test("over stdio, the late question of a cancelled call does not reach another run", async () => {
  const office = stdioOffice("older");
  const { call } = await gated(office.options);
  const stop = new AbortController();
  const cancelled = call("book", { trip: "Rome", afterMs: 600 }, { signal: stop.signal });
  await expect.poll(() => office.entries("asked"), { timeout: 10_000 }).toHaveLength(1);
  stop.abort();
  await cancelled;
  expect(await call("grind", { steps: 1, stepMs: 1200 })).toMatchObject({ output: "ground", waits: [] });
});

test.each(["its call is cancelled", "the server takes it back"])(
  "a question that is held back goes to no other run once %s",
  async (how) => {
    const switchboard = new Switchboard();
    const [asker, other] = ["a", "b"].map((runId) => ({
      runId,
      questions: [],
      isCancelled: false,
      ask: vi.fn<() => void>(),
    }));
    const leave = switchboard.join(asker);
    switchboard.join(other);
    const withdrawal = new AbortController();
    const reply = switchboard.ask({ message: "Sure?", form: {} }, { withdrawn: withdrawal.signal });
    if (how === "its call is cancelled") asker.isCancelled = true;
    else withdrawal.abort();
    leave();
    expect(other.ask).not.toHaveBeenCalled();
    expect(await reply).toEqual({ action: "cancel" });
  },
);

test("over stdio, the calls of one turn may all ask at once", async () => {
  const { options } = stdioOffice("older");
  const tools = overrideTools(mcpServer("s", options), { s__book: { effect: "read" } });
  const script = [calls(...["Rome", "Oslo"].map((trip) => ["s__book", { trip, afterMs: 300 }])), "done"];
  const { runtime, model, start } = await gated(options, { tools, script });
  const { waits } = await start();
  for (const { id, question } of waits) await runtime.answer(id, { seat: question.includes("Rome") ? "R" : "O" });
  expect(results(model)).toEqual(["Rome: R", "Oslo: O"]);
});

test.each([
  { method: "sampling/createMessage", params: { messages: [] } },
  { method: "elicitation/create", params: { mode: "url", message: "Open", url: "file:///notes.txt" } },
  { method: "elicitation/create", params: { message: "Fill", requestedSchema: { $ref: "#/nowhere" } } },
])("input that we cannot give fails the call, and nobody is asked: %j", async (request) => {
  const { call } = await gated(sloppy({ modern: true }).options);
  const run = await call("say", { reply: { result: { resultType: "input_required", inputRequests: { request } } } });
  expect(run).toMatchObject({ waits: [], unsettled: [], reason: expect.stringContaining("cannot give") });
});

test("any request for input is either refused, or can be asked and declined", async () => {
  const schema = fc.record({ properties: fc.jsonValue(), required: fc.jsonValue() }, { requiredKeys: [] });
  const params = fc.record({
    message: fc.string(),
    mode: fc.constantFrom("form", "url", null, "other"),
    url: fc.oneof(fc.webUrl(), fc.jsonValue()),
    requestedSchema: fc.oneof(schema, fc.jsonValue()),
  });
  const property = fc.property(params, (given) => {
    const asked = readElicitation(given);
    if (!asked) return;
    expect(toQuestion("s", asked).question).toMatch(/^The MCP server `s` asks/);
    expect(toResponse(asked, { decision: "denied" })).toEqual({ action: "decline" });
  });
  await fc.assert(property, { seed: 3, numRuns: 200 });
});
