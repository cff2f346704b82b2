import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { openApiTools } from "../../src/tools/openapi/index.ts";
import { project } from "../config/support.ts";
import { content, document, list, ref, reply, serve, single, specFile, STRING } from "./support.ts";

const YAML = `openapi: 3.0
x-common: &common { in: query, schema: { type: string, enum: [2030-01-01, no] } }
paths:
  /a:
    get:
      operationId: op
      summary: Café
      parameters:
        - <<: *common
          name: day
`;
const fileWith = (text: unknown) => join(project({ "spec.yaml": text }), "spec.yaml");
const taking = (operationId: string, $ref: string) => ({ post: { operationId, requestBody: content({ $ref }) } });

test.each([
  ["plain", YAML],
  ["with a mark and CRLF", `\uFEFF${YAML.replaceAll("\n", "\r\n")}`],
  ["in UTF-16", Buffer.from(`\uFEFF${YAML}`, "utf16le")],
  ["in big-endian UTF-16", Buffer.from(YAML, "utf16le").swap16()],
  ["in Windows-1252", Buffer.from(YAML, "latin1")],
])("YAML with merge keys, %s", async (_, text) => {
  expect((await list(fileWith(text))).tools.api__op).toMatchObject({
    description: "Café\nGET /a",
    inputSchema: { properties: { day: { enum: ["2030-01-01", "no"] } } },
  });
});

const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join()}]`).join(
  "\n",
);

test.each([
  [{ swagger: "2.0" }, "is Swagger 2.0. Convert it"],
  [{ openapi: "4.0.0" }, "only 3.0 and 3.1"],
  ["", "is not an OpenAPI document"],
  ["<html>Sign in</html>", "is not an OpenAPI document"],
  ['{"openapi": "3.0.0",', "could not be read"],
  ["a: [1\nb: 2", "not valid JSON or YAML"],
  ["openapi: 3.0.0\na: &a [*a]", /levels deep|could not be read/],
  [`openapi: 3.0.0\na0: &a0 1\n${bomb}`, /over the limit|could not be read/],
])("an unusable spec says why (%#)", async (text, message) => {
  await expect(list(fileWith(text))).rejects.toThrow(message);
});

test("a missing file and a missing server say what to set", async () => {
  await expect(list(join(project({}), "none.json"))).rejects.toThrow(
    /`api` is unavailable.*no such file. Check the `spec`/,
  );
  await expect(list(single("GET /"), { baseUrl: undefined })).rejects.toThrow("Set `baseUrl`");
});

test("a spec that could not be read is left alone for a while, but read again at a probe", async () => {
  const spec = join(project({}), "spec.yaml");
  const toolset = openApiTools("api", { spec, baseUrl: "http://api.invalid" });
  const listed = async (isProbe: boolean) => Object.keys(await toolset.list({ isProbe, warn() {} } as never));
  await expect(listed(false)).rejects.toThrow("no such file");
  writeFileSync(spec, YAML);
  await expect(listed(false)).rejects.toThrow("no such file");
  expect(await listed(true)).toEqual(["api__op"]);
});

test("a broken operation costs only itself", async () => {
  const get = (operationId: string, parameter: object) => ({ get: { operationId, parameters: [parameter] } });
  const paths = {
    "/fine": { get: { operationId: "fine", responses: { 200: ref("Gone") } }, trace: { operationId: "trace" } },
    "/ref": taking("dangling", "#/components/schemas/Gone"),
    "/loop": taking("loop", "#/components/schemas/Loop"),
    "/in": get("place", { name: "a", in: "body" }),
    "/style": get("style", { name: "a", in: "header", style: "matrix" }),
    "@other.invalid/": { get: { operationId: "host" } },
    "/a/../b": { get: { operationId: "dots" } },
    "/item": { $ref: "#/nowhere" },
  };
  const { names, warnings } = await list(document(paths, { components: { schemas: { Loop: ref("Loop") } } }));
  expect(names).toEqual(["fine"]);
  expect(warnings).toHaveLength(8);
  expect(warnings).toContain("The API `api`: `dangling` is left out: `#/components/schemas/Gone` leads nowhere.");
});

test("whatever stands in any place of a spec, the other operations load", async () => {
  const places = ["parameters", "requestBody", "responses", "servers", "tags", "operationId", "summary"];
  const shapes = (junk) => [
    junk,
    [junk],
    content(junk),
    [{ name: "a", in: "query", schema: junk }],
    content({ properties: junk }),
  ];
  const property = fc.asyncProperty(
    fc.constantFrom(...places),
    fc.jsonValue({ maxDepth: 2 }),
    fc.nat(4),
    async (place, junk, shape) => {
      const paths = { "/a": { post: { [place]: shapes(junk)[shape] } }, "/b": { get: { operationId: "fine" } } };
      const { names, warnings } = await list(document(paths));
      expect(names).toContain("fine");
      expect(names.length + warnings.length).toBe(2);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 150 });
});

test("references reach files in the spec's folder, and nothing else", async () => {
  const server = await serve();
  const secret = { properties: { leaked: STRING } };
  const outside = [
    "../outside.json",
    "link.json",
    ".hidden.json",
    "notes.txt",
    `${server.url}/a.json`,
    "%2e%2e%2foutside.json",
  ];
  const paths = Object.fromEntries(outside.map((target, index) => [`/${index}`, taking(`out${index}`, target)]));
  const folder = project({
    "my api #1/spec.json": document({ ...paths, "/in": { $ref: "paths/in.yaml" } }),
    "my api #1/paths/in.yaml": "post: { operationId: inside, requestBody: { $ref: '../my parts.json#/Body' } }",
    "my api #1/my parts.json": { Body: content({ $ref: "#/Pet" }), Pet: { properties: { name: STRING } } },
    "my api #1/.hidden.json": secret,
    "my api #1/notes.txt": secret,
    "outside.json": secret,
  });
  symlinkSync(join(folder, "outside.json"), join(folder, "my api #1/link.json"));
  const { names, tools, warnings } = await list(join(folder, "my api #1/spec.json"));
  expect(names).toEqual(["inside"]);
  expect(tools.api__inside.inputSchema.properties).toEqual({ name: STRING });
  expect(warnings).toEqual(outside.map(() => expect.stringMatching(/own folder|leads out/)));
  expect(server.requests).toEqual([]);
});

test("a fetched spec reaches its own folder and its own server, and nothing else", async () => {
  const other = await serve();
  const local = `file://${specFile({ properties: { leaked: STRING } })}`;
  const paths = {
    "/a": taking("inside", "pet.json"),
    "/b": taking("up", "../admin.json"),
    "/c": taking("disk", local),
    "/d": taking("moved", "moved.json"),
    "/e": { get: { operationId: "elsewhere", servers: [{ url: other.url }] } },
  };
  const spec = document(paths, { servers: [{ url: "/{version}", variables: { version: { default: "v2" } } }] });
  const server = await serve(({ url }, response) =>
    url === "/docs/moved.json"
      ? reply(response, 302, {}, { location: `${other.url}/a.json` })
      : reply(response, 200, url === "/docs/spec?v=1" ? spec : { properties: { name: STRING } }),
  );
  const { names, tools, warnings } = await list(`${server.url}/docs/spec?v=1`, { baseUrl: undefined });
  expect(names).toEqual(["inside"]);
  expect(warnings.at(-1)).toContain("set it as `baseUrl`");
  await tools.api__inside.execute({ name: "a" }, {});
  expect(server.requests.map(({ url }) => url).toSorted()).toEqual([
    "/docs/moved.json",
    "/docs/pet.json",
    "/docs/spec?v=1",
    "/v2/a",
  ]);
  expect(other.requests).toEqual([]);
});

const SHOP = document({
  "/orders": {
    get: { operationId: "orders/list", tags: ["orders"] },
    post: { operationId: "create", tags: ["orders"] },
  },
  "/orders/{id}": { delete: { tags: ["orders", "admin"] } },
  "/users": { post: { operationId: "create" }, head: { operationId: "ｐíng" } },
});

test("names come from the operationId, or else from the route, and effects from the method", async () => {
  const { tools, warnings } = await list(SHOP, { exposure: "deferred" });
  expect(Object.entries(tools).map(([name, { effect }]) => `${name} ${effect}`)).toEqual([
    "api__orders_list read",
    "api__post_orders write",
    "api__delete_orders_id write",
    "api__post_users write",
    "api__ping read",
  ]);
  expect(tools.api__delete_orders_id).toMatchObject({ exposure: "deferred" });
  expect(tools.api__delete_orders_id.idempotent).toBeUndefined();
  expect(warnings).toHaveLength(2);
});

test.each([
  [{ include: { tags: ["orders"], methods: ["GET", "post"] } }, ["orders_list", "post_orders"]],
  [{ include: { operations: ["orders/*", "ping"] } }, ["orders_list", "ping"]],
  [{ include: { paths: ["/orders*"] }, exclude: { tags: ["admin"], methods: ["post"] } }, ["orders_list"]],
  [{ include: { tags: [] } }, []],
])("filters %j", async (filters, expected) => {
  expect((await list(SHOP, filters)).names).toEqual(expected);
});

test("a filter that matches nothing names the closest", async () => {
  const { warnings } = await list(SHOP, { exclude: { tags: ["admn"] } });
  expect(warnings[0]).toBe("The API `api`: `admn`, in `exclude.tags`, matches no operation. Closest: `admin`.");
});

test.each([
  [{ baseURL: "http://a.invalid" }, "Closest: `baseUrl`"],
  [{ baseUrl: "a.invalid" }, "must start with http"],
  [{ baseUrl: "http://me:hunter2@a.invalid" }, "Move the user and password"],
  [{ auth: { type: "bearer", token: "hunter2\nX: y" } }, "one line"],
  [{ auth: { type: "bearer", tokn: "hunter2" } }, "Closest: `token`"],
  [{ headers: { "Authorization: hunter2": "" } }, "not a legal name"],
  [{ exclude: { methods: ["delte"] } }, "Closest: `delete`"],
  [{ exclude: { tag: ["a"] } }, "Closest: `tags`"],
  [{ timeoutMs: 0 }, "above 0"],
])("the options %j are refused at once, with no credential shown", (options, message) => {
  const make = () => openApiTools("api", { spec: "a.json", ...options });
  expect(make).toThrow(message);
  expect(make).not.toThrow("hunter2");
});
