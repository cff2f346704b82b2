import { expect, test } from "vitest";
import { openApiTools } from "../../src/tools/openapi/index.ts";
import { calls, open } from "../support/runs.ts";
import { serveShop, SHOP } from "./shop.ts";
import { reply, serve, specFile } from "./support.ts";

const REFUND = calls(["shop__refund", { id: "1" }]);
const getOrder = { tool: "getOrder", input: { id: "{{input.id}}" } };

function desk({ url }, options = {}, script = [REFUND, "ok"]) {
  const tools = openApiTools("shop", { spec: specFile(SHOP), baseUrl: url, ...options });
  return open(script, { tools, policy: { allow: ["shop__refund"] } });
}

test.each(["drop", "hang", "500"])("a write that meets a %s is unknown, and a repeat asks", async (fault) => {
  const shop = await serveShop(fault);
  const run = await (await desk(shop, fault === "hang" ? { timeoutMs: 1000 } : {}, [REFUND, REFUND])).start();
  expect(run).toMatchObject({ status: "waiting", unsettled: [{ tool: "shop__refund" }] });
  expect(shop.refunds).toHaveLength(1);
});

test("a write refused with 429 is tried again", async () => {
  const server = await serve((_, response) =>
    reply(response, server.requests.length > 1 ? 200 : 429, {}, { "retry-after": "0" }),
  );
  expect(await (await desk(server)).start()).toMatchObject({ status: "done", unsettled: [] });
  expect(server.requests).toHaveLength(2);
});

test.each([
  { idempotencyHeader: "Idempotency-Key" },
  { tools: { refund: { idempotencyArgument: "Idempotency-Key" } } },
])("with %j a lost write is repeated under the same key, which the model never sees", async (options) => {
  const shop = await serveShop("drop");
  const { start, model } = await desk(shop, options);
  expect(await start()).toMatchObject({ status: "done", unsettled: [] });
  expect([shop.requests.length, shop.refunds.length]).toEqual([2, 1]);
  expect(JSON.stringify(model.requests[0].tools)).not.toContain("Idempotency");
});

test("reconcile finds a lost write, and undo reverses it with the id that was found", async () => {
  const shop = await serveShop("drop");
  const reconcile = { ...getOrder, happenedWhen: { status: "refunded" }, output: "refund" };
  const undo = { tool: "cancelRefund", input: { id: "{{output.id}}" } };
  const { start, runtime } = await desk(shop, { tools: { refund: { reconcile, undo } } });
  const run = await start();
  expect(run).toMatchObject({ status: "done", unsettled: [] });
  await runtime.undo(run.id);
  expect(shop.requests.map(({ method, url }) => `${method} ${url}`)).toEqual([
    "POST /orders/1/refunds",
    "GET /orders/1",
    "DELETE /refunds/r1",
  ]);
});

test("verify catches a success that changed nothing", async () => {
  const server = await serve((_, response) => reply(response, 200, { status: "paid" }));
  const { start, model } = await desk(server, {
    tools: { refund: { verify: { ...getOrder, passWhen: { status: "refunded" } } } },
  });
  await start();
  expect(model.requests[1].messages.at(-1).results).toMatchObject([{ isError: true }]);
  expect(server.requests.at(-1).url).toBe("/orders/1");
});
