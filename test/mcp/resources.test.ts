import { expect, test } from "vitest";
import { client, gated, httpOffice, httpShop, sloppy } from "./support.ts";

const READS = ["list_resources", "list_resource_templates", "read_resource", "list_prompts", "get_prompt"];
const result = (value: object) => ({ result: value });

test.each(["newer", "older"] as const)("resources and prompts are reads that pass the gate (%s)", async (era) => {
  const office = await httpOffice(era);
  const { call } = await gated(office.options, { policy: { deny: ["s__list_prompts"] } });
  const output = async (name: string, input = {}) => (await call(name, input)).output;
  expect(await output("list_resources")).toEqual({
    resources: [{ uri: "office://rules", name: "rules", mimeType: "text/plain" }],
  });
  expect(await output("list_resource_templates")).toMatchObject({
    resourceTemplates: [{ uriTemplate: "office://desks/{id}" }],
  });
  expect(await output("read_resource", { uri: "office://rules" })).toBe("No running");
  expect(await output("read_resource", { uri: "office://desks/7" })).toContain('\n{"id":"7"}');
  expect(await output("get_prompt", { name: "greet", arguments: { name: "Ada" } })).toEqual({
    messages: [{ role: "user", text: "Greet Ada" }],
  });
  expect((await call("read_resource", { uri: "office://cellar" })).reason).toContain("office://cellar");
  expect((await call("list_prompts")).reason).toMatch(/den/i);
});

test("they are offered only where there is something to read", async () => {
  const capabilities = { resources: {}, prompts: {} };
  const offered = async (options) => Object.keys(await client(options).list()).map((name) => name.slice(3));
  expect((await offered((await httpShop()).options)).filter((name) => READS.includes(name))).toEqual([]);
  const replies = {
    "resources/list": [result({ resources: [] })],
    "prompts/list": [result({ prompts: [{ name: "a" }] })],
  };
  expect(await offered(sloppy({ capabilities, replies }).options)).toEqual(["say", "list_prompts", "get_prompt"]);
});

test("a list comes a page at a time, a broken entry costs only itself, and a server's own tool keeps its name", async () => {
  const pages = [
    result({ resources: [null, { uri: "a:1", name: null, icons: ["large"] }], nextCursor: "1" }),
    result({ resources: [{ uri: "a:2" }], nextCursor: null }),
  ];
  const plan = {
    tools: [{ name: "read_resource" }],
    capabilities: { resources: {} },
    replies: { "resources/list": pages },
  };
  const server = client(sloppy(plan).options);
  expect((await server.call("list_resources")).output).toEqual({ resources: [{ uri: "a:1" }], nextCursor: "1" });
  expect((await server.call("list_resources", { cursor: "1" })).output).toEqual({ resources: [{ uri: "a:2" }] });
  expect((await server.list()).s__read_resource.effect).toBe("write");
});

test("a server's exposure is that of every one of its tools", async () => {
  const tools = await client({ ...(await httpOffice()).options, exposure: "deferred" }).list();
  expect(Object.keys(tools)).toEqual(expect.arrayContaining(READS.map((name) => `s__${name}`)));
  expect(new Set(Object.values(tools).map(({ exposure }) => exposure))).toEqual(new Set(["deferred"]));
});
