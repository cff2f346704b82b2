import { expect, onTestFinished, test, vi } from "vitest";
import { client, httpShop, sloppy, stdioShop } from "./support.ts";

const JSON_TYPE = { "content-type": "application/json", connection: "close" };
const STREAM_TYPE = { "content-type": "text/event-stream", connection: "close" };
const rpcError = (code: number) => ({ error: { code, message: "no" } });

test("over stdio, only what the server refused is definite, and nothing is sent twice", async () => {
  const cases = [
    [{ result: { content: [{ type: "text", text: "sold out" }], isError: true } }, "logic", false],
    [rpcError(-32_602), "input", false],
    [rpcError(-32_601), "logic", false],
    [rpcError(-32_603), "logic", true],
    [rpcError(-32_000), "logic", true],
    [{ result: { content: "oops" } }, "contract", true],
    [{ result: { unheard: "of" } }, "contract", true],
    [{ result: "oops" }, "transient", true],
    [{}, "transient", true],
  ] as const;
  const fixture = sloppy();
  const server = client(fixture.options);
  for (const [reply, kind, uncertain] of cases) {
    expect(await server.call("say", { reply }), JSON.stringify(reply)).toMatchObject({ kind, uncertain });
  }
  expect(fixture.entries("call")).toHaveLength(cases.length);
});

test("a server that asks for round after round is given up on", async () => {
  const fixture = sloppy({ modern: true });
  const reply = { result: { resultType: "input_required", requestState: "again" } };
  expect(await client(fixture.options).call("say", { reply })).toMatchObject({ kind: "contract", uncertain: true });
  expect(fixture.entries("call")).toHaveLength(20);
});

test("a server's own output check, which comes after the effect, is not a refusal", async () => {
  const shop = await httpShop();
  expect(await client(shop.options).call("misreport")).toMatchObject({ kind: "contract", uncertain: true });
  expect(shop.entries("misreport")).toHaveLength(1);
});

const status =
  (code: number, headers = {}) =>
  (response) =>
    response.writeHead(code, { ...JSON_TYPE, ...headers }).end("no");

const HTTP_CASES = [
  ["400", status(400), { kind: "input", uncertain: false }],
  ["401", status(401), { kind: "permission", uncertain: false }],
  ["429", status(429, { "retry-after": "7" }), { kind: "transient", uncertain: false, retryAfterMs: 7000 }],
  ["500", status(500), { kind: "transient", uncertain: true }],
  ["503", status(503, { "retry-after": "1" }), { kind: "transient", uncertain: true, retryAfterMs: 1000 }],
  ["a dropped connection", (response) => response.destroy(), { kind: "transient", uncertain: true }],
  ["a body that is not JSON", status(200), { uncertain: true }],
  ["a web page", status(200, { "content-type": "text/html" }), { uncertain: true }],
  ["a stream that ends", (response) => response.writeHead(200, STREAM_TYPE).end("data: {\n\n"), { uncertain: true }],
  [
    "a stream that breaks",
    (response) => response.writeHead(200, STREAM_TYPE).write(": hello\n\n", () => response.destroy()),
    { kind: "transient", uncertain: true },
  ],
  [
    "a header mismatch",
    (response, id) =>
      response.writeHead(400, JSON_TYPE).end(JSON.stringify({ jsonrpc: "2.0", id, ...rpcError(-32_020) })),
    { uncertain: false },
  ],
] as const;

test.each([false, true])("over HTTP, each failure is read rightly and sent once (sessions: %s)", async (sessions) => {
  const shop = await httpShop({ sessions });
  const server = client(shop.options);
  for (const [index, [name, answer, expected]] of HTTP_CASES.entries()) {
    shop.onCall = answer;
    expect(await server.call("refund", { orderId: "1" }), name).toMatchObject(expected);
    expect(shop.calls(), name).toHaveLength(index + 1);
  }
  shop.onCall = undefined;
  expect((await server.call("locate", { region: "eu" })).output).toBe("eu");
});

test("a connection that was never made is definite", async () => {
  const shop = await httpShop();
  const server = client(shop.options);
  await server.list();
  await shop.close();
  expect(await server.call("refund", { orderId: "1" })).toMatchObject({ kind: "transient", uncertain: false });
});

test.each([
  ["stdio", async () => stdioShop()],
  ["HTTP", () => httpShop()],
  ["an HTTP session", () => httpShop({ sessions: true })],
])("the signal cancels the request over %s, and the outcome is unknown", async (_, make) => {
  const shop = await make();
  const controller = new AbortController();
  const call = client(shop.options).call("refund", { orderId: "1", fault: "hang-after" }, controller.signal);
  await expect.poll(() => shop.entries("refund"), { timeout: 20_000 }).toHaveLength(1);
  controller.abort();
  expect(await call).toMatchObject({ uncertain: true });
  await expect.poll(() => shop.entries("cancelled"), { timeout: 10_000 }).toHaveLength(1);
});

test("the SDK's own 60 s timeout does not apply", async () => {
  const shop = stdioShop();
  const server = client(shop.options);
  await server.list();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const controller = new AbortController();
  const call = server.call("refund", { orderId: "1", fault: "hang-after" }, controller.signal);
  // Replies keep their order, so after this one the refund is in flight.
  await server.call("pid");
  await vi.advanceTimersByTimeAsync(3_600_000);
  expect(await Promise.race([call, server.call("pid").then(() => "still waiting")])).toBe("still waiting");
  controller.abort();
});
