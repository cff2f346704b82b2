import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { toJson } from "../../src/core/json.ts";
import { connect, reply, serve, single } from "./support.ts";

const PNG = Buffer.from("89504e470d0a1a0a00ff", "hex");

async function answered(method: string, status: number, headers: object, body?: string | Buffer, options = {}) {
  return (
    await connect(single(`${method} /`), options, (_, response) => response.writeHead(status, headers).end(body))
  ).call();
}
const typed = (type: string, body: string | Buffer) => answered("GET", 200, { "content-type": type }, body);

test("JSON is parsed, and an id too long for a number can be passed back whole", async () => {
  const parameters = [{ name: "id", in: "path", schema: { type: "integer", format: "int64" } }];
  const api = await connect(single("GET /{id}", { parameters }), {}, (_, response) =>
    response.end('{"id": 9007199254740993, "n": 1.5}'),
  );
  const { output } = await api.call({ id: 1 });
  expect(output).toEqual({ id: "9007199254740993", n: 1.5 });
  expect((await api.sent({ id: output.id })).url).toBe("/9007199254740993");
});

test("text keeps its charset, broken JSON is text, and an empty body gives the status and location", async () => {
  expect((await typed("text/csv; charset=latin1", Buffer.from("é", "latin1"))).output).toBe("é");
  expect((await typed("application/json", "{oops")).output).toBe("{oops");
  expect(await answered("POST", 303, { location: "/orders/1" })).toMatchObject({
    output: null,
    text: "HTTP 303 See Other\n[location: /orders/1]",
  });
  expect(await answered("GET", 200, { link: "</?page=2>; rel=next" }, "[1]")).toMatchObject({
    output: [1],
    text: "[1]\n[link: </?page=2>; rel=next]",
  });
});

test("an image is shown, and other bytes are kept but only described", async () => {
  expect((await typed("image/png", PNG)).images).toEqual([{ mediaType: "image/png", data: PNG.toString("base64") }]);
  const mislabelled = await typed("image/png", Buffer.of(0, 255));
  expect(mislabelled).toMatchObject({ images: [], text: "[image/png, 2 bytes, not shown]" });
  expect(toJson(mislabelled.output)).toEqual({ mediaType: "image/png", bytes: 2, base64: "AP8=" });
});

test("the size limit holds after decompression, and a write that passes it still succeeded", async () => {
  const large = [200, { "content-encoding": "gzip" }, gzipSync("a".repeat(1e6)), { maxResponseBytes: 5000 }] as const;
  expect(await answered("GET", ...large)).toMatchObject({
    kind: "contract",
    message: expect.stringContaining("5,000 bytes"),
  });
  expect(await answered("POST", ...large)).toMatchObject({ output: null, text: expect.stringContaining("succeeded") });
});

test.each([
  [400, "input", false],
  [401, "permission", false],
  [404, "logic", false],
  [429, "transient", false],
  [500, "transient", true],
  [503, "transient", true],
])("HTTP %i is %s, uncertain: %s", async (status, kind, uncertain) => {
  const error = await answered("POST", status, { "retry-after": "7" }, '{"error":"why"}');
  expect(error).toMatchObject({
    kind,
    uncertain,
    retryAfterMs: 7000,
    message: expect.stringMatching(`^HTTP ${status} .*why`),
  });
});

test("a connection never made is definite, and one that drops is not", async () => {
  const gone = await connect(single("POST /"));
  await gone.close();
  expect(await gone.call()).toMatchObject({ kind: "transient", uncertain: false });
  const plain = await serve();
  const noTls = await connect(single("POST /"), { baseUrl: plain.url.replace("http", "https") });
  expect(await noTls.call()).toMatchObject({ uncertain: false, message: expect.stringContaining("Could not connect") });
  const dropped = await connect(single("POST /"), {}, (_, response) => response.destroy());
  expect(await dropped.call()).toMatchObject({ kind: "transient", uncertain: true });
  expect(dropped.requests).toHaveLength(1);
});

test("a body cut short fails a read, but not a write whose status had arrived", async () => {
  const cut = (_, response) =>
    response.writeHead(200, { "content-length": 99 }).write("{", () => response.socket.end());
  expect(await (await connect(single("GET /"), {}, cut)).call()).toMatchObject({ kind: "transient" });
  expect((await (await connect(single("POST /"), {}, cut)).call()).text).toContain("succeeded");
});

test("JSON is asked for where it is offered", async () => {
  const responses = { 200: { content: { "application/xml": {}, "application/vnd.a+json": {} } } };
  const api = await connect(single("GET /", { responses }), {}, (_, response) => reply(response, 200));
  expect((await api.sent()).headers.accept).toBe("application/vnd.a+json");
});
