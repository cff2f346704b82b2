import { expect, test } from "vitest";
import { connect, content, ref, single, STRING } from "./support.ts";

const post = (requestBody: object, more = {}) => connect(single("POST /", { requestBody }, more));
const object = (properties: object, more = {}) => ({ type: "object", properties, ...more });
const BINARY = { type: "string", format: "binary" };

test("the fields of a plain object are arguments, through references and allOf, and JSON is preferred", async () => {
  const schema = { allOf: [ref("Base"), object({ note: { ...STRING, nullable: true } })] };
  const body = { content: { "application/xml": { schema }, "application/merge-patch+json": { schema } } };
  const api = await post(body, { components: { schemas: { Base: object({ name: STRING }, { required: ["name"] }) } } });
  expect(api.schema.required).toEqual(["name"]);
  expect(await api.sent({ name: "a", note: null })).toMatchObject({
    text: '{"name":"a","note":null}',
    headers: { "content-type": "application/merge-patch+json" },
  });
});

test.each([
  [{ type: "array", items: STRING }, ["a"]],
  [object({ a: STRING }, { additionalProperties: true }), { b: 1 }],
  [{ oneOf: [STRING, object({})] }, "a"],
  [{ type: "object" }, { any: 1 }],
])("any other body is one argument: %j", async (schema, body) => {
  const { sent } = await post(content(schema));
  expect(JSON.parse((await sent({ body })).text)).toEqual(body);
  expect((await sent({})).headers["content-type"]).toBeUndefined();
});

test("a form repeats lists, writes objects as JSON, and follows a declared style", async () => {
  const encoding = { meta: { style: "deepObject", explode: true }, ids: { explode: false } };
  const schema = object({ tags: {}, ids: {}, meta: {}, raw: {}, none: {} });
  const { sent } = await post(content(schema, "application/x-www-form-urlencoded", { encoding }));
  const { text } = await sent({
    tags: ["a b", "c+d"],
    ids: [1, 2],
    meta: { x: [{ y: true }] },
    raw: { k: 1 },
    none: null,
  });
  expect([...new URLSearchParams(text)]).toEqual([
    ["tags", "a b"],
    ["tags", "c+d"],
    ["ids", "1,2"],
    ["meta[x][0][y]", "true"],
    ["raw", '{"k":1}'],
  ]);
});

test("a multipart body carries files byte for byte, and a file's name stays a name", async () => {
  const schema = object({ note: STRING, meta: {}, one: BINARY, many: { type: "array", items: BINARY } });
  const { sent, call } = await post(
    content(schema, "multipart/form-data", { encoding: { one: { contentType: "image/png" } } }),
  );
  const filename = 'a"\r\nX-Injected: 1.png';
  const many = [{ text: "1" }, { text: "2", contentType: "text/csv" }];
  const { bytes, headers, text } = await sent({
    note: "a\nb",
    meta: { k: 1 },
    one: { base64: "AP8=", filename },
    many,
  });
  const form = await new Response(bytes, { headers: { "content-type": headers["content-type"] } }).formData();
  expect([form.get("note"), form.get("meta")]).toEqual(["a\nb", '{"k":1}']);
  expect(form.get("one")).toMatchObject({ type: "image/png", name: filename });
  expect(await form.get("one").bytes()).toEqual(Uint8Array.of(0, 255));
  expect(form.getAll("many").map(({ type }) => type)).toEqual(["application/octet-stream", "text/csv"]);
  expect(text).not.toContain("\r\nX-Injected");
  for (const one of [{}, { base64: "not base64!" }, { text: "a", contentType: "a/b\r\nX: y" }]) {
    expect((await call({ one })).kind).toBe("input");
  }
});

test("XML and text are sent as the model writes them", async () => {
  const { sent } = await post(content(object({ a: STRING }), "application/xml"));
  expect(await sent({ body: "<a>é</a>" })).toMatchObject({
    text: "<a>é</a>",
    headers: { "content-type": "application/xml" },
  });
});
