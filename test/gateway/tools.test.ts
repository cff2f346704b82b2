import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { ToolResult } from "../../src/core/tool-result.ts";
import { ToolError } from "../../src/index.ts";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { httpOffice, httpShop, sloppy } from "../mcp/support.ts";
import { startServer } from "../server/support.ts";
import { spy } from "../support/runs.ts";
import { openGateway, WAYS } from "./support.ts";

const allow = { default: "allow" };
const reading = (execute, options = {}) => spy({ effect: "read", execute, ...options });

describe.each(WAYS)("the $sdk client over $over", (way) => {
  test("gets annotations from our effects, and every kind of result", async () => {
    const image = { mediaType: "image/png", data: "aGk=" };
    const file = { mediaType: "application/pdf", name: "a b.pdf", data: "aGk=" };
    const tools = {
      write: spy({ idempotent: true }),
      total: reading(() => ({ total: 3 }), { outputSchema: z.object({ total: z.number() }) }),
      primes: reading(() => [2, 3], { outputSchema: z.array(z.number()) }),
      picture: reading(() => new ToolResult("seen", "A picture", [image], [file])),
    };
    const { connect, runtime } = await openGateway({ tools });
    const { list, call } = await connect(way);
    expect(await list()).toMatchObject([
      { name: "picture", annotations: { readOnlyHint: true, destructiveHint: false } },
      { name: "primes" },
      { name: "total", outputSchema: { required: ["total"] } },
      { name: "write", annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true } },
    ]);
    const total = await call("total");
    expect(total).toMatchObject({ status: "ok", text: '{"total":3}', structuredContent: { total: 3 } });
    expect(await runtime.get(total.run)).toMatchObject({ agent: "gateway", status: "done", principal: { id: "dana" } });
    expect((await call("primes")).structuredContent).toEqual(way.sdk === "v1" ? { result: [2, 3] } : [2, 3]);
    expect((await call("picture")).content).toEqual([
      { type: "text", text: "A picture" },
      { type: "image", mimeType: "image/png", data: "aGk=" },
      { type: "resource", resource: { uri: "attachment:a%20b.pdf", mimeType: "application/pdf", blob: "aGk=" } },
    ]);
  });

  test("gets errors in our kinds, also from a tool with an output schema", async () => {
    const shape = { outputSchema: z.object({ total: z.number() }), inputSchema: z.object({ kind: z.string() }) };
    const fail = reading(({ kind }) => Promise.reject(new ToolError("No luck.", { kind })), shape);
    const tools = { fail, lie: reading(() => ({ total: "many" }), shape), drop: spy() };
    const { connect, runtime } = await openGateway({ tools, policy: { deny: ["drop"] }, secrets: ["hunter2hunter2"] });
    const { list, call } = await connect(way);
    await list();
    for (const kind of ["logic", "permission", "transient"])
      expect(await call("fail", { kind })).toMatchObject({
        isError: true,
        kind,
        text: expect.stringContaining("No luck."),
      });
    expect(await call("fail", { kind: 1 })).toMatchObject({ isError: true, kind: "input" });
    expect(await call("lie", { kind: "" })).toMatchObject({ isError: true, kind: "contract" });
    expect(await call("drop")).toMatchObject({ isError: true, status: "denied", kind: "permission" });

    const runs = (await runtime.list()).length;
    const leak = await call("fail", { kind: "hunter2hunter2" });
    expect(leak).toMatchObject({ isError: true, kind: "input", text: expect.not.stringContaining("hunter2") });
    expect(await call("fail", {}, { meta: { "fairlead/idempotencyKey": 7 } })).toMatchObject({ kind: "input" });
    expect(await runtime.list()).toHaveLength(runs);
  });

  test("reaches one server under its own names, with its progress", async () => {
    const [office, shop] = [await httpOffice(), await httpShop()];
    const tools = [mcpServer("office", { ...office.options, timeoutMs: 5000 }), mcpServer("shop", shop.options)];
    const { connect } = await openGateway({ tools, policy: allow });
    expect(await (await connect(way)).names()).toEqual(expect.arrayContaining(["office__grind", "shop__refund"]));
    const { names, call } = await connect({ ...way, server: "office" });
    expect(await names()).toContain("grind");
    expect((await names()).filter((name) => /refund|__|read_resource/.test(name))).toEqual([]);
    await expect(call("shop__refund")).rejects.toThrow("No tool named");

    const seen = [];
    const onprogress = ({ progress }) => seen.push(progress);
    expect(await call("grind", { steps: 3, stepMs: 20 }, { onprogress })).toMatchObject({ status: "ok" });
    expect(seen.length).toBeGreaterThan(1);
    expect(seen).toEqual([...new Set(seen)].toSorted((a, b) => a - b));
  });
});

test("every client hears when its tools change", async () => {
  let listed = { a: spy() };
  const { connect } = await openGateway({ tools: { list: () => listed } });
  const clients = await Promise.all(WAYS.map((way) => connect(way)));
  const told = new Set();
  for (const [index, { client }] of clients.entries()) {
    const isV1 = WAYS[index].sdk === "v1";
    client.setNotificationHandler(
      isV1 ? ToolListChangedNotificationSchema : "notifications/tools/list_changed",
      () => void told.add(index),
    );
    if (!isV1) await client.listen({ toolsListChanged: true });
  }
  const grow = () => ((listed = { ...listed, [`t${Object.keys(listed).length}`]: spy() }), told.size);
  await expect.poll(grow, { timeout: 20_000, interval: 200 }).toBe(4);
  for (const { names } of clients) expect(await names()).toContain("t1");
});

test("F24, F27: 120 tools come in pages and work beside a silent server, which is named", async () => {
  const many = Array.from({ length: 120 }, (_, index) => ({ name: `t${index}` }));
  const tools = [
    mcpServer("mute", { ...sloppy({ silent: true }).options, connectTimeoutMs: 500 }),
    mcpServer("s", sloppy({ tools: many, pageSize: 50 }).options),
  ];
  const { connect, logs } = await openGateway({ tools, policy: allow, principals: { ci: { tools: ["s__t1"] } } });
  const { client, names, call } = await connect({ sdk: "v1" });
  const named = expect.stringContaining("`mute`");
  expect(await client.listTools()).toMatchObject({
    nextCursor: expect.any(String),
    _meta: { "fairlead/unavailable": [named] },
  });
  expect(await names()).toEqual(many.map(({ name }) => `s__${name}`).toSorted());
  await expect(client.listTools({ cursor: "nonsense" })).rejects.toMatchObject({ code: -32_602 });
  expect(await call("s__t119")).toMatchObject({ text: "t119" });
  expect(await call("mute__say")).toMatchObject({ isError: true, kind: "transient", text: named });
  await expect(call("s__t120")).rejects.toThrow("No tool named");
  expect(await (await connect({ server: "mute" })).call("say")).toMatchObject({ kind: "transient", text: named });
  expect(logs).toContainEqual({ level: "warn", message: named });
  expect(JSON.stringify(await (await connect({ sdk: "v1", as: "ci" })).client.listTools())).not.toContain("mute");
});

test("more tools than a model may be offered are all listed, with no search", async () => {
  const tools = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`s__t${index}`, spy()]));
  const { connect } = await openGateway({ tools });
  expect(await (await connect()).names()).toEqual(Object.keys(tools).toSorted());
});

test("replies are plain JSON, and what is not served is refused", async () => {
  const { request, key } = await openGateway({ tools: { look: reading(() => "seen") } });
  const how = { token: await key("dana"), headers: { accept: "application/json, text/event-stream" } };
  const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "look" } };
  expect(await (await request("POST /mcp", { ...how, body })).json()).toMatchObject({
    result: { content: [{ text: "seen" }] },
  });
  expect((await request("POST /mcp", { ...how, body: [body, body] })).status).toBe(400);
  expect((await request("POST /mcp/nobody", { ...how, body })).status).toBe(404);
  expect((await request("DELETE /mcp", how)).status).toBe(405);

  const bare = await startServer();
  const refused = await bare.request("POST /mcp", { ...how, body, token: await bare.key("dana") });
  expect(await refused.json()).toMatchObject({
    error: { code: "not_found", message: expect.stringContaining("gatewayAgent") },
  });
});
