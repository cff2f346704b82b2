import * as fc from "fast-check";
import { expect, test } from "vitest";
import { connect, content, single, STRING } from "./support.ts";

const VALUES = ["blue", ["blue", "black"], { R: 100, G: 200 }];
const parameter = (name: string, place: string, more = {}) => ({ name, in: place, schema: {}, ...more });

test.each([
  ["path", "simple", false, "/blue", "/blue,black", "/R,100,G,200"],
  ["path", "simple", true, "/blue", "/blue,black", "/R=100,G=200"],
  ["path", "label", false, "/.blue", "/.blue,black", "/.R,100,G,200"],
  ["path", "label", true, "/.blue", "/.blue.black", "/.R=100.G=200"],
  ["path", "matrix", false, "/;c=blue", "/;c=blue,black", "/;c=R,100,G,200"],
  ["path", "matrix", true, "/;c=blue", "/;c=blue;c=black", "/;R=100;G=200"],
  ["query", "form", false, "/?c=blue", "/?c=blue,black", "/?c=R,100,G,200"],
  ["query", undefined, undefined, "/?c=blue", "/?c=blue&c=black", "/?R=100&G=200"],
  ["query", "spaceDelimited", false, "/?c=blue", "/?c=blue%20black", "/?c=R%20100%20G%20200"],
  ["query", "pipeDelimited", false, "/?c=blue", "/?c=blue%7Cblack", "/?c=R%7C100%7CG%7C200"],
  ["query", "deepObject", true, "/?c=blue", "/?c%5B0%5D=blue&c%5B1%5D=black", "/?c%5BR%5D=100&c%5BG%5D=200"],
  ["header", "simple", false, "blue", "blue,black", "R,100,G,200"],
  ["header", "simple", true, "blue", "blue,black", "R=100,G=200"],
  ["cookie", "form", false, "c=blue", "c=blue,black", "c=R,100,G,200"],
  ["cookie", "form", true, "c=blue", "c=blue; c=black", "R=100; G=200"],
])("in the %s, style %s, explode %s", async (place, style, explode, ...expected) => {
  const parameters = [parameter("c", place, { style, explode })];
  const { sent } = await connect(single(place === "path" ? "GET /{c}" : "GET /", { parameters }));
  for (const [index, c] of VALUES.entries()) {
    const { url, headers } = await sent({ c });
    expect({ header: headers.c, cookie: headers.cookie }[place] ?? url).toBe(expected[index]);
  }
});

test("any text either arrives as that one value, or is refused with nothing sent", async () => {
  const parameters = ["path", "query", "header", "cookie"].map((place) => parameter(place[0], place));
  const { call, requests } = await connect(
    single("GET /a/{p}/z", { parameters: [...parameters, parameter("r", "query", { allowReserved: true })] }),
  );
  const pieces = fc.constantFrom(
    "..",
    ".",
    "/",
    "\\",
    "?",
    "#",
    "&",
    "=",
    "%2e",
    "%",
    "\r\n",
    "; ",
    "+",
    "{p}",
    "$&",
    "\0",
  );
  const text = fc.string({ unit: fc.oneof(pieces, fc.string({ unit: "grapheme", maxLength: 2 })), maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom("p", "q", "r", "h", "c"), text, async (key, value) => {
    const before = requests.length;
    const result = await call({ p: "x", [key]: value });
    const isRefused = result.kind === "input" && (key === "p" || key === "h");
    expect(requests.length - before).toBe(isRefused ? 0 : 1);
    if (isRefused) return;
    const { url, headers } = requests.at(-1)!;
    const [path, query] = url.split(/\?(.*)/s);
    expect(path.split("/").map(decodeURIComponent)).toEqual(["", "a", key === "p" ? value : "x", "z"]);
    expect([...new URLSearchParams(query)]).toEqual(key === "q" || key === "r" ? [[key, value]] : []);
    expect(headers.h).toBe(key === "h" ? value.trim() : undefined);
    expect(headers.cookie?.split(";").map(decodeURIComponent)).toEqual(key === "c" ? [`c=${value}`] : undefined);
  });
  await fc.assert(property, { seed: 5, numRuns: 400 });
});

test.each([
  ["/a/{p}", {}, ".."],
  ["/a/{p}", {}, ""],
  ["/a/{p}", {}, "../admin"],
  ["/a/{p}", {}, "x\\..\\y"],
  ["/a/{p}/b", { style: "label" }, ""],
  ["/a/{p}/b", { style: "label", explode: true }, ["", ""]],
])("%s %j does not take %j", async (path, more, p) => {
  const { call, requests } = await connect(single(`DELETE ${path}`, { parameters: [parameter("p", "path", more)] }));
  expect(await call({ p })).toMatchObject({ kind: "input", uncertain: false });
  expect(requests).toEqual([]);
});

test("a delimiter that cannot be escaped is refused inside an item", async () => {
  const parameters = [
    parameter("q", "query", { style: "pipeDelimited" }),
    parameter("h", "header"),
    parameter("d", "query", { style: "deepObject" }),
  ];
  const { call } = await connect(single("GET /", { parameters }));
  for (const input of [{ q: ["a|b"] }, { h: ["a,b"] }, { d: { "a][b": 1 } }])
    expect((await call(input)).kind).toBe("input");
});

test("names that clash or that providers refuse get arguments of their own", async () => {
  const parameters = [
    parameter("id", "query"),
    parameter("id", "path"),
    parameter("id", "header"),
    parameter("page[size]", "query"),
    parameter("$top", "query"),
    parameter("top", "query"),
    parameter("constructor", "query"),
  ];
  const requestBody = content({ type: "object", properties: { id: STRING } });
  const { schema, sent } = await connect(single("PUT /a/{id}", { parameters, requestBody }));
  expect(Object.keys(schema.properties)).toEqual([
    "id",
    "query_id",
    "header_id",
    "page_size",
    "query_top",
    "top",
    "constructor",
    "body_id",
  ]);
  expect(
    await sent({ id: "p", query_id: "q", header_id: "h", page_size: 5, query_top: 1, body_id: "b" }),
  ).toMatchObject({
    url: "/a/p?id=q&page%5Bsize%5D=5&%24top=1",
    headers: { id: "h" },
    text: '{"id":"b"}',
  });
});

test("a parameter with content is JSON, null is left out, and an unknown argument is refused", async () => {
  const parameters = [
    { name: "q", in: "query", ...content({}) },
    { name: "h", in: "header", ...content({}) },
    parameter("n", "query"),
  ];
  const { sent, call } = await connect(single("GET /", { parameters }));
  expect(await sent({ q: { a: [1] }, h: { é: "\n" }, n: null })).toMatchObject({
    url: `/?q=${encodeURIComponent('{"a":[1]}')}`,
    headers: { h: String.raw`{"\u00e9":"\n"}` },
  });
  expect((await call({ other: 1 })).problem).toContain("other");
});

test("a path's parameters are inherited and can be replaced, and the base URL keeps its path and query", async () => {
  const spec = single("GET /a/{undeclared}", {
    parameters: [parameter("q", "query", { schema: { type: "integer" } })],
  });
  spec.paths["/a/{undeclared}"].parameters = [parameter("q", "query", { schema: STRING }), parameter("v", "query")];
  const server = await connect(spec);
  const { schema, call } = await connect(spec, { baseUrl: `${server.url}/v1/?v=2` });
  expect(schema.properties).toEqual({ undeclared: STRING, q: { type: "integer" } });
  await call({ undeclared: "x", q: 1 });
  expect(server.requests[0].url).toBe("/v1/a/x?v=2&q=1");
});
