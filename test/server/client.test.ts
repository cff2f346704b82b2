import { readFileSync } from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { followRun } from "../../src/server/api/follow.ts";
import { createClient } from "../../src/server/client.ts";
import { blocking, manualClock, tempStore } from "../support/runs.ts";
import { desk, REST } from "./api-support.ts";

const cursorsOf = (events) => events.filter((event) => "at" in event).map(({ cursor }) => cursor);
const idsIn = (text) => [...text.matchAll(/^id: (\d+)$/gm)].map(([, id]) => Number(id));

async function working(options = {}) {
  const slow = blocking({ effect: "read" });
  const made = await desk({ tools: { slow }, ...options });
  const { id } = await made.ann.start({ prompt: "slow" });
  return { ...made, slow, id, context: await slow.started };
}

test("the client imports nothing", () => {
  const source = readFileSync(new URL("../../src/server/client.ts", import.meta.url), "utf8");
  expect(stripTypeScriptTypes(source)).not.toMatch(/^\s*(import|export \*)|\b(Buffer|process)\b/m);
});

test("events are paged, and a stream resumes after a cursor or its Last-Event-ID", async () => {
  const { ann, request, runtime } = await desk();
  const { id } = await ann.start({ prompt: "whoami", ...REST });
  const all = cursorsOf(await runtime.audit.events(id));
  const first = await ann.events(id, { limit: 3 });
  const second = await ann.events(id, { after: first.next, limit: all.length - 3 });
  expect([cursorsOf([...first.items, ...second.items]), second.next]).toEqual([all, undefined]);

  const read = async (query, headers) =>
    (await request(`GET /v1/runs/${id}/stream${query}`, { token: ann.token, headers })).text();
  expect(idsIn(await read(""))).toEqual(all);
  expect(idsIn(await read("?after=2"))).toEqual(all.slice(2));
  expect(idsIn(await read("?after=2", { "last-event-id": "5" }))).toEqual(all.slice(5));
  expect(await read(`?after=${all.length}`)).toMatch(/^:\n\nevent: end\ndata: \{.*"status":"done".*\}\n\n$/);
});

test("a live stream has text as it comes, and leaving one, or a held request, cancels nothing", async () => {
  const { ann, id, slow, context, runtime } = await working();
  for await (const event of ann.stream(id)) if (event.type === "call.started") break;
  const leave = new AbortController();
  const held = ann.send(id, { message: "And then?", signal: leave.signal, ...REST });
  await vi.waitUntil(async () => (await runtime.audit.events(id)).at(-1).type === "message.received");
  leave.abort();
  await expect(held).rejects.toMatchObject({ name: "AbortError" });

  const events = [];
  for await (const event of ann.stream(id)) {
    events.push(event);
    if (event.text !== "And then?") continue;
    expect((await ann.get(id)).status).toBe("running");
    expect(context.signal.aborted).toBe(false);
    slow.finish("ok");
  }
  expect(events.filter(({ type }) => type === "text.delta")).toMatchObject([{ text: "Done." }]);
  expect(events.at(-1)).toMatchObject({ type: "end", run: { status: "done" } });
  expect(cursorsOf(events)).toEqual(cursorsOf(await runtime.audit.events(id)));
});

test("wherever the connection is cut, the client gives each event once", async () => {
  const { ann, url } = await desk();
  const { id } = await ann.start({ prompt: "É\u2028data: x\n\nevent: end", ...REST });
  const whole = await Array.fromAsync(ann.stream(id));
  const cuts = fc.asyncProperty(fc.nat(1500), fc.integer({ min: 1, max: 40 }), async (cut, size) => {
    let isFirst = true;
    async function cutting(...args) {
      const bytes = (await (await fetch(...args)).bytes()).subarray(0, isFirst ? cut : undefined);
      isFirst = false;
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      return new Response(ReadableStream.from(chunks));
    }
    expect(await Array.fromAsync(createClient({ url, token: ann.token, fetch: cutting }).stream(id))).toEqual(whole);
  });
  await fc.assert(cuts, { seed: 8, numRuns: 8 });
});

test("a stream outlasts a restart of the server, which finishes the run", async () => {
  const store = tempStore();
  const { ann, id, server, url } = await working({ store });
  const events = [];
  for await (const event of ann.stream(id)) {
    events.push(event);
    if (event.type !== "call.started" || events.filter(({ type }) => type === event.type).length > 1) continue;
    await server.close();
    const slow = blocking({ effect: "read" });
    slow.finish("ok");
    await desk({ store, tools: { slow } }, { serve: { port: Number(new URL(url).port) } });
  }
  expect(events.at(-1).run.status).toBe("done");
  expect(cursorsOf(events)).toEqual(cursorsOf((await ann.events(id)).items));
});

test("a stream throws a refusal at once, and stops at its signal", async () => {
  const { ann, id } = await working();
  await expect(ann.stream("run_none").next()).rejects.toMatchObject({ name: "ApiError", status: 404 });
  const leave = new AbortController();
  const reading = Array.fromAsync(ann.stream(id, { signal: leave.signal }), () => leave.abort());
  await expect(reading).rejects.toMatchObject({ name: "AbortError" });
});

describe("a stream that brings nothing", () => {
  /** How it stands after ten minutes against a server that always gives `answer`. */
  async function outcomeWith(answer) {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const startedAt = Date.now();
    const client = createClient({ url: "http://localhost", token: "t", fetch: async () => answer() });
    let outcome = {};
    client
      .stream("run_a")
      .next()
      .catch(({ message }) => (outcome = { message, seconds: (Date.now() - startedAt) / 1000 }));
    await vi.advanceTimersByTimeAsync(600_000);
    return outcome;
  }

  test.each([
    ["HTTP 503", () => new Response(null, { status: 503, headers: { "retry-after": "1" } })],
    ["ended before", () => new Response("<html>Sign in</html>")],
    ["ended before", () => new Response(":\n\n")],
  ])("gives up after about a minute: %s", async (words, answer) => {
    const { message, seconds } = await outcomeWith(answer);
    expect(message).toContain(words);
    expect(seconds).toBeGreaterThan(40);
    expect(seconds).toBeLessThan(80);
  });

  test.each(["close", "error"])("goes on for as long as each connection lasts a while before its %s", async (end) => {
    const start = (stream) => void setTimeout(() => stream[end](), 20_000);
    expect(await outcomeWith(() => new Response(new ReadableStream({ start })))).toEqual({});
  });
});

test("a silent stream has heartbeats, and ends once its key is revoked", async () => {
  const clock = manualClock();
  const { ann, id, request, runtime } = await working({ runtime: { clock } });
  const response = await request(`GET /v1/runs/${id}/stream`, { token: ann.token });
  await clock.advance(15_000);
  await runtime.keys.revoke((await runtime.keys.list()).find(({ principal }) => principal === "ann").id);
  await clock.advance(15_000);
  const text = await response.text();
  expect(text.match(/^:$/gm)).toHaveLength(2);
  expect(text).not.toContain("event: end");
});

test("a reader that falls behind loses streamed text, and no stored event", async () => {
  const reply = Promise.withResolvers();
  const { ann, runtime } = await desk({ script: () => reply.promise });
  const { id } = await ann.start({ prompt: "Hi" });
  await vi.waitUntil(async () => (await runtime.audit.events(id)).at(-1).type === "model.requested");
  const batches = followRun(runtime, id, 0, new AbortController().signal);
  const events = [...(await batches.next()).value];
  const second = batches.next();
  await ann.get(id);
  reply.resolve("word ".repeat(5000));
  events.push(...(await second).value);
  await runtime.stream(id).result;
  for await (const batch of batches) events.push(...batch);
  expect(events.length).toBeLessThan(2100);
  expect(cursorsOf(events)).toEqual(cursorsOf(await runtime.audit.events(id)));
});
