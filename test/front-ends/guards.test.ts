import * as fc from "fast-check";
import { expect, test } from "vitest";
import { intakeOf, readRunInput } from "../../src/server/front-ends/ag-ui/request.ts";
import { uiMessagesOf } from "../../src/server/front-ends/ai-sdk/messages.ts";
import { readChatRequest } from "../../src/server/front-ends/ai-sdk/request.ts";
import { Teller } from "../../src/server/front-ends/teller.ts";
import { Transcript } from "../../src/server/front-ends/transcript.ts";
import { Refusal } from "../../src/server/refusal.ts";
import { isFull } from "../support/mode.ts";
import { userTexts } from "../support/runs.ts";
import { scene, until } from "./support.ts";

const user = (id, text, ...more) => ({ id, role: "user", parts: [{ type: "text", text }, ...more] });
const file = (mediaType, url) => ({ type: "file", mediaType, url, filename: "a" });

async function posting(options) {
  const made = await scene(options);
  const send = (messages, { token = made.ann, id = "t", ...init } = {}) =>
    made.request("POST /ui/desk", { token, body: { id, messages }, ...init });
  async function post(...given) {
    const response = await send(...given);
    return { status: response.status, text: await response.text() };
  }
  return { ...made, send, post };
}

test("a repeated request acts once, and a thread is its principal's alone", async () => {
  const { post, model, request, root, ann } = await posting();
  const messages = [user("1", "One"), { id: "s", role: "system", parts: [] }, user("2", "Two")];
  for (const { text } of [...(await Promise.all([post(messages), post(messages)])), await post(messages)])
    expect(text).toMatch(/Two[^]*"finish"/);
  expect([model.requests.length, userTexts(model)]).toEqual([1, ["One", "Two"]]);

  const history = async (token) => (await request("GET /ag-ui/desk/t/messages", { token })).json();
  expect((await history(ann)).messages).toHaveLength(3);
  expect(await history(root)).toEqual({ messages: [], interrupts: [] });
  await post([user("1", "Mine")], { token: root });
  expect(userTexts(model)).toEqual(["Mine"]);
});

test("bad input is refused with its cause, and does not block the next message", async () => {
  const { post, runtime, model, request, ann } = await posting({ serve: { limits: { bodyBytes: 5000 } } });
  const zip = user("1", "See", file("application/zip", "data:application/zip;base64,UEsAAA=="));
  const refused = [
    [[], 400, "must end with"],
    [[user("1", " ")], 400, "not empty"],
    [[zip], 400, "application/zip"],
    [[user("1", "See", file("image/png", "blob:a"))], 400, "base64"],
    [[user("1", "x".repeat(5000))], 413, "limit"],
    [Array.from({ length: 21 }, (_, index) => user(`${index}`, "Hi")), 413, "at most 20"],
    [[{ id: "a", role: "assistant", parts: [] }], 409, "no such reply"],
  ];
  for (const [messages, status, cause] of refused)
    expect(await post(messages)).toEqual({ status, text: expect.stringContaining(cause) });
  expect((await request("POST /ui/nobody", { token: ann, body: {} })).status).toBe(404);
  expect(await runtime.list()).toEqual([]);

  await post([zip, user("2", "See", file("text/csv", "data:text/csv;base64,YSxi"))]);
  expect(userTexts(model)).toEqual(["See\n\nFile a:\na,b"]);
});

test.each(isFull ? ["runs", "streams"] : ["runs"])(
  "the limit on %s holds, and its place is given back",
  async (limit) => {
    const { send, post, tools, runtime } = await posting({ serve: { limits: { [limit]: 1 } } });
    const leave = new AbortController();
    await send([user("1", "slow")], { signal: leave.signal });
    expect((await post([user("1", "Hi")], { id: "other" })).status).toBe(429);
    expect(await runtime.list()).toHaveLength(1);
    leave.abort();
    if (limit === "runs") tools.slow.finish("ok");
    await until(async () => expect((await post([user("1", "Hi")], { id: "other" })).status).toBe(200));
  },
);

test("a page on an allowed origin passes its preflight and reads the stream, and another does neither", async () => {
  const origin = "https://shop.example";
  const { send, request } = await posting({ serve: { allowedOrigins: [origin] } });
  const asked = { "access-control-request-method": "POST", "access-control-request-headers": "authorization" };
  for (const path of ["/ui/desk", "/ag-ui/desk"]) {
    const { status, headers } = await request(`OPTIONS ${path}`, { headers: { origin, ...asked } });
    const allowed = ["origin", "headers"].map((name) => headers.get(`access-control-allow-${name}`));
    expect([status, ...allowed]).toEqual([204, origin, "authorization"]);
  }
  const response = await send([user("1", "Hi")], { headers: { origin } });
  expect(response.headers.get("access-control-allow-origin")).toBe(origin);
  expect(await response.text()).toContain("[DONE]");
  expect((await send([user("2", "Hi")], { headers: { origin: "https://other.example" } })).status).toBe(403);
});

test("any body is read or refused", async () => {
  const junk = fc.jsonValue({ maxDepth: 2 });
  const type = fc.constantFrom("text", "file", "image", "dynamic-tool");
  const part = fc.record({ type, state: fc.constantFrom("approval-responded", "done"), text: junk, approval: junk });
  const parts = fc.array(part, { maxLength: 2 });
  const role = fc.constantFrom("user", "assistant", "system");
  const message = fc.record({ id: fc.string(), role, parts, content: fc.oneof(junk, parts) });
  const readers = [readChatRequest, (body) => intakeOf(readRunInput(body), new Transcript("run", () => {}))];
  const property = fc.asyncProperty(fc.array(message, { maxLength: 3 }), async (messages) => {
    for (const read of readers) {
      let pieces = [];
      try {
        pieces = read({ id: "t", threadId: "t", runId: "r", messages }).posted.flatMap((each) => each.read());
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      const fromUsers = JSON.stringify(messages.filter((each) => each.role === "user"));
      for (const piece of pieces) expect(fromUsers).toContain(JSON.stringify(piece));
    }
  });
  await fc.assert(property, { seed: 1 });
});

test("whatever was streamed, missed or retried, a client ends with the stored text", async () => {
  const words = fc.array(fc.constantFrom("a", "b"), { maxLength: 3 });
  const attempt = fc.record({ streamed: words, reply: fc.option(words), isThinking: fc.boolean() });
  const property = fc.asyncProperty(fc.array(attempt, { maxLength: 6 }), async (attempts) => {
    const [live, stored] = [new Transcript("run", () => {}), new Transcript("run", () => {})];
    const shown = [];
    let teller;
    function happen(body) {
      const isDelta = body.type.endsWith(".delta");
      const event = {
        run: "run",
        ...body,
        ...(isDelta ? { cursor: live.cursor } : { cursor: live.cursor + 1, at: 0 }),
      };
      for (const each of isDelta ? [live] : [live, stored]) each.apply(event);
      for (const { type, prose, text } of (teller ??= new Teller(live.last)).news()) {
        if (type === "step") shown.push("");
        if (type === "redo") shown[shown.length - 1] = "";
        if (type === "prose" && prose.kind === "text") shown[shown.length - 1] += text;
      }
    }
    happen({ type: "message.received", text: "Hi" });
    for (const { streamed, reply, isThinking } of attempts) {
      happen({ type: "model.requested" });
      if (isThinking) happen({ type: "reasoning.delta", text: "Hm" });
      for (const text of streamed) happen({ type: "text.delta", text });
      happen(reply ? { type: "model.replied", text: reply.join("") } : { type: "model.failed" });
    }
    const replies = attempts.map(({ reply }) => reply?.join("")).filter(Boolean);
    expect(shown.filter(Boolean)).toEqual(replies);
    expect(uiMessagesOf(stored)[1]?.parts.flatMap(({ text }) => text ?? []) ?? []).toEqual(replies);
    expect(shown).toHaveLength(stored.last.steps.length);
  });
  await fc.assert(property, { seed: 1 });
});
