import { ProtocolError, ResourceNotFoundError, UriTemplate } from "@modelcontextprotocol/server";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fitsTemplate } from "../../src/server/gateway/passthrough/directory.ts";
import { createExhibit, PNG } from "../fixtures/servers/exhibit.ts";
import { gatewayTo, handling, upstream } from "./passthrough-support.ts";

const ICONS = [{ src: "https://example.com/a.png" }];

/** Lists one page for each URI, and reads any URI but a missing one. */
const shelf = (uris: string[], settings = {}) =>
  handling(
    {
      "resources/list": ({ cursor = "0" }) => ({
        resources: [{ uri: uris[Number(cursor)], name: "page", icons: ICONS }],
        ...(Number(cursor) + 1 < uris.length && { nextCursor: String(Number(cursor) + 1) }),
      }),
      "resources/read": ({ uri }) => {
        if (uri.endsWith("missing")) throw new ResourceNotFoundError(uri);
        return { contents: [{ uri, text: `from ${uris[0]}` }], ttlMs: 5000, cacheScope: "public" };
      },
    },
    settings,
  );

test("resources are merged a page at a time, and a URI goes only to the server that has it", async () => {
  const [docs, exhibit] = [await shelf(["doc://1", "doc://2"]), await upstream(createExhibit)];
  const send = await (await gatewayTo({ docs, exhibit })).sender("ann");
  const read = (uri: string) => send("resources/read", { uri });

  const { result: first } = await send("resources/list");
  expect(first.resources.map(({ uri }) => uri)).toEqual(["doc://1", "test://static-text", "test://static-binary"]);
  const { result: second } = await send("resources/list", { cursor: first.nextCursor });
  expect(second).toMatchObject({ resources: [{ uri: "doc://2", icons: ICONS }], ttlMs: 0, cacheScope: "private" });
  expect(second.nextCursor).toBeUndefined();
  expect((await send("resources/list", { cursor: "junk" })).error.code).toBe(-32_602);

  const fromDocs = { contents: [{ text: "from doc://1" }], ttlMs: 5000, cacheScope: "private" };
  expect((await read("doc://2")).result).toMatchObject(fromDocs);
  const listings = docs.count("resources/list");
  expect((await read("test://static-binary")).result.contents[0].blob).toBe(PNG);
  expect((await read("test://template/7/data")).result.contents[0].text).toContain("ID: 7");
  expect(docs.count("resources/list")).toBe(listings);
  expect((await read("doc://linked")).result).toMatchObject(fromDocs);
  for (const uri of ["doc://missing", "other://x"])
    expect((await read(uri)).error).toMatchObject({ code: -32_602, data: { uri } });
  expect([docs.count("resources/read"), exhibit.count("resources/read")]).toEqual([3, 2]);
});

test("a URI that two servers list is read only at one server's endpoint", async () => {
  const { connect } = await gatewayTo({ a: await shelf(["doc://a", "doc://both"]), b: await shelf(["doc://both"]) });
  const uri = "doc://both";
  await expect((await connect("ann")).readResource({ uri })).rejects.toThrow(/`a` and `b` each have doc:\/\/both/);
  const { contents } = await (await connect("ann", { path: "/mcp/a" })).readResource({ uri });
  expect(contents).toEqual([{ uri, text: "from doc://a" }]);
});

test("an older client reads an older server's resources, and hears of one that is missing", async () => {
  const { connect } = await gatewayTo({ docs: await shelf(["doc://1"], { sessions: true }) });
  const client = await connect("ann", { versionNegotiation: { mode: "legacy" } });
  expect((await client.readResource({ uri: "doc://1" })).contents).toEqual([{ uri: "doc://1", text: "from doc://1" }]);
  await expect(client.readResource({ uri: "doc://missing" })).rejects.toMatchObject({ data: { uri: "doc://missing" } });
});

test("a server that fails to list costs only its own entries, unless it is the only one", async () => {
  let isBroken = false;
  const flaky = await handling({
    "resources/list": () => {
      if (isBroken) throw new ProtocolError(-32_603, "The index is gone");
      return { resources: [{ uri: "flaky://1", name: "one" }] };
    },
  });
  const { connect } = await gatewayTo({ docs: await shelf(["doc://1"]), flaky });
  const [all, one] = [await connect("ann"), await connect("ann", { path: "/mcp/flaky" })];
  isBroken = true;
  expect((await all.listResources()).resources).toMatchObject([{ uri: "doc://1" }]);
  await expect(one.listResources()).rejects.toThrow("The index is gone");
});

test("prompts and completions pass through under their server's prefix", async () => {
  const client = await (
    await gatewayTo({ a: await upstream(createExhibit), docs: await shelf(["doc://1"]) })
  ).connect("ann");
  const name = "a__test_prompt_with_arguments";

  expect((await client.listPrompts()).prompts).toContainEqual(expect.objectContaining({ name }));
  const others = (await client.listTools()).tools.filter((tool) => !tool.name.startsWith("a__test_"));
  expect(others.map((tool) => tool.name)).toEqual(["a__json_schema_2020_12_tool"]);
  const { messages } = await client.getPrompt({ name: "a__test_prompt_with_image" });
  expect(messages.map(({ content }) => content)).toMatchObject([{ type: "image", data: PNG }, { type: "text" }]);
  for (const wrong of ["test_simple_prompt", "a__none"])
    await expect(client.getPrompt({ name: wrong })).rejects.toMatchObject({ code: -32_602 });

  const values = async (ref, argument) => (await client.complete({ ref, argument })).completion.values;
  expect(await values({ type: "ref/prompt", name }, { name: "arg1", value: "par" })).toEqual(["paris", "park"]);
  const template = { type: "ref/resource", uri: "test://template/{id}/data" };
  expect(await values(template, { name: "id", value: "" })).toEqual(["123"]);
});

test("rules, visibility and approvals hold for resources and prompts", async () => {
  const [docs, exhibit] = [await shelf(["doc://1"]), await upstream(createExhibit)];
  const policy = { deny: ["exhibit__get_prompt", "exhibit__list_prompts"], ask: ["docs__read_resource"] };
  const principals = { bob: { tools: ["docs__*"] } };
  const { sender, runtime } = await gatewayTo({ docs, exhibit }, { policy, principals });
  const [ann, bob] = [await sender("ann"), await sender("bob")];

  expect((await ann("prompts/list")).result.prompts).toEqual([]);
  const denied = await ann("prompts/get", { name: "exhibit__test_simple_prompt" });
  expect(denied.error.data["fairlead/call"]).toMatchObject({ status: "denied", kind: "permission" });

  const { error } = await ann("resources/read", { uri: "doc://1" });
  expect(error.message).toContain("fairlead approve");
  expect((await bob("resources/list")).result.resources).toMatchObject([{ uri: "doc://1" }]);
  expect((await bob("resources/read", { uri: "test://static-text" })).error).toBeDefined();
  expect([docs.count("resources/read"), exhibit.count("resources/read"), exhibit.count("prompts/get")]).toEqual([
    0, 0, 0,
  ]);

  await runtime.approve(error.data["fairlead/call"].waits[0].id);
  expect((await ann("resources/read", { uri: "doc://1" })).result.contents).toHaveLength(1);
});

test("reading a resource labels the principal, and listing does not", async () => {
  const post = await handling({
    "tools/list": () => ({ tools: [{ name: "send", inputSchema: { type: "object" } }] }),
    "tools/call": () => ({ content: [{ type: "text", text: "sent" }] }),
  });
  const settings = { policy: { default: "allow" }, overrides: { "docs__*": { private: true } } };
  const client = await (await gatewayTo({ docs: await shelf(["doc://1"]), post }, settings)).connect("ann");
  const status = async (n: number) =>
    (await client.callTool({ name: "post__send", arguments: { n } }))["_meta"]["fairlead/call"].status;

  await client.listResources();
  expect(await status(1)).toBe("ok");
  await client.readResource({ uri: "doc://1" });
  expect(await status(2)).toBe("pending");
});

test("a template fits whatever it expands to, and nothing with another start or end", async () => {
  const literal = fc.string({ unit: fc.constantFrom("a", "b", "/") });
  const parts = fc.array(fc.oneof(literal, fc.constantFrom("{x}", "{+y}", "{?x,y}", "{/y}")));
  await fc.assert(
    fc.property(parts, literal, literal, (middle, x, y) => {
      const template = `s://${middle.join("")}.md`;
      const uri = new UriTemplate(template).expand({ x, y });
      expect([uri, `t${uri}`, `${uri}x`].map((each) => fitsTemplate(template, each))).toEqual([true, false, false]);
    }),
    { seed: 8 },
  );
  expect(fitsTemplate("s://a{x}a", "s://a")).toBe(false);
});
