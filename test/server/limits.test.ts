import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { text } from "node:stream/consumers";
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { isNestedBeyond, MAX_NESTING } from "../../src/server/body.ts";
import { blocking } from "../support/runs.ts";
import { desk, refusal, REST } from "./api-support.ts";

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

/** Sends the start of a body, and never the rest. */
async function unfinished(url, headers, start) {
  const request = httpRequest(url, { method: "POST", headers: { "content-type": "application/json", ...headers } });
  request.on("error", () => {}).write(start);
  const [response] = await once(request, "response");
  const { error } = JSON.parse(await text(response));
  request.destroy();
  return { status: response.statusCode, ...error };
}

describe.each(["/v1/runs", "/mcp"])("%s", (path) => {
  test("refuses a large body before its end, with or without a stated length", async () => {
    const { url, ann } = await desk({}, { serve: { limits: { bodyBytes: 1000 } } });
    const authorization = `Bearer ${ann.token}`;
    const tooLarge = refusal(413, "too_large", /1,?000 bytes/);
    expect(await unfinished(url + path, { authorization, "content-length": "1001" }, "{")).toEqual(tooLarge);
    expect(await unfinished(url + path, { authorization }, "é".repeat(501))).toEqual(tooLarge);
    expect(await unfinished(url + path, {}, "{")).toMatchObject({ status: 401 });
  });

  test("refuses bytes that are not UTF-8, with or without a stated length", async () => {
    const { url, ann } = await desk();
    const latin = Buffer.from('{"prompt":"Refund José"}', "latin1");
    const headers = { authorization: `Bearer ${ann.token}`, "content-type": "application/json" };
    for (const body of [latin, ReadableStream.from([latin])]) {
      const response = await fetch(url + path, { method: "POST", headers, body, duplex: "half" });
      expect([response.status, (await response.json()).error.message]).toEqual([400, "The body is not valid UTF-8."]);
    }
    expect((await ann.list()).items).toEqual([]);
  });

  test("refuses deep nesting, whole or not", async () => {
    const { request, ann } = await desk();
    for (const body of [`{"prompt":"Hi","context":${nested(MAX_NESTING)}}`, "[".repeat(1_000_000)]) {
      const response = await request(`POST ${path}`, { token: ann.token, body });
      expect({ status: response.status, ...(await response.json()).error }).toEqual(
        refusal(413, "too_large", /64 levels/),
      );
    }
  });
});

test("a body at both limits is taken, in chunks that split a character", async () => {
  const body = Buffer.from(`{"prompt":"É","context":${nested(MAX_NESTING - 1)}}`);
  const { url, ann } = await desk({}, { serve: { limits: { bodyBytes: body.length } } });
  const response = await fetch(`${url}/v1/runs?wait=30`, {
    method: "POST",
    headers: { authorization: `Bearer ${ann.token}`, "content-type": "application/json" },
    body: ReadableStream.from([body.subarray(0, 12), body.subarray(12)]),
    duplex: "half",
  });
  expect(await response.json()).toMatchObject({ text: "You said: É" });
});

test("/mcp answers malformed JSON in JSON-RPC", async () => {
  const { request, ann } = await desk();
  const response = await request("POST /mcp", { token: ann.token, body: "{" });
  expect([response.status, await response.json()]).toMatchObject([400, { id: null, error: { code: -32_700 } }]);
});

test("nesting is measured as a parser would", async () => {
  const depthOf = (value) => (value instanceof Object ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0);
  const stringUnit = fc.constantFrom("[", "]", "{", "}", '"', "\\", "a");
  await fc.assert(
    fc.property(fc.jsonValue({ stringUnit }), fc.nat(4), (value, limit) => {
      const json = JSON.stringify(value);
      expect(isNestedBeyond(json, limit)).toBe(depthOf(JSON.parse(json)) > limit);
    }),
    { seed: 8, numRuns: 1000 },
  );
});

test("a principal has only so many runs working, however they are set going", async () => {
  const slow = blocking({ effect: "read" });
  const { ann, as } = await desk({ tools: { slow } }, { serve: { limits: { runs: 2 } } });
  const rested = await ann.start({ prompt: "refund", ...REST });
  const start = (n) => ann.start({ prompt: "slow", idempotencyKey: `key ${n}` });
  const raced = await Promise.allSettled([0, 1, 2, 3, 4].map(start));
  const started = raced.flatMap(({ value }) => value ?? []);
  const full = { ...refusal(429, "rate_limited", /limit is 2/), retryAfterMs: 1000 };
  expect(raced.flatMap(({ reason }) => reason ?? [])).toMatchObject([full, full, full]);
  await expect(ann.send(rested.id, { message: "Hi" })).rejects.toMatchObject(full);
  await expect(ann.resume(rested.id)).rejects.toMatchObject(full);

  expect((await start(raced.findIndex(({ value }) => value))).id).toBe(started[0].id);
  await ann.send(started[0].id, { message: "Hurry" });
  await (await as("bob")).start({ prompt: "Hi" });
  await ann.cancel(started[1].id, REST);
  await start(9);
});

test("a request that waits for its run keeps no other from starting", async () => {
  const slow = blocking({ effect: "read" });
  const { ann } = await desk({ tools: { slow } });
  const held = ann.start({ prompt: "slow", ...REST });
  await slow.started;
  expect((await ann.start({ prompt: "Hi", ...REST })).status).toBe("done");
  slow.finish("ok");
  expect((await held).status).toBe("done");
});

test("nor does a repeat of a start that waits for its run", async () => {
  const slow = blocking({ effect: "read" });
  const { ann, runtime } = await desk({ tools: { slow } });
  const start = (more) => ann.start({ prompt: "slow", idempotencyKey: "once", ...more });
  const { id } = await start();
  await slow.started;
  const run = vi.spyOn(runtime, "run");
  const held = start(REST);
  await vi.waitUntil(() => run.mock.calls.length === 1, { timeout: 10_000 });
  expect((await ann.start({ prompt: "Hi", signal: AbortSignal.timeout(10_000), ...REST })).status).toBe("done");
  slow.finish("ok");
  expect(await held).toMatchObject({ id, status: "done" });
});

test("a principal has only so many streams, and one that it leaves is free again", async () => {
  const slow = blocking({ effect: "read" });
  const { ann, dana, request } = await desk({ tools: { slow } }, { serve: { limits: { streams: 1 } } });
  const { id } = await ann.start({ prompt: "slow" });
  const stream = ({ token }, method = "GET") => request(`${method} /v1/runs/${id}/stream`, { token });
  await stream(ann, "HEAD");
  const first = await stream(ann);
  expect([first.status, (await stream(ann)).status, (await stream(dana)).status]).toEqual([200, 429, 200]);
  await first.body.cancel();
  await vi.waitUntil(async () => (await stream(ann)).ok, { timeout: 10_000 });
});
