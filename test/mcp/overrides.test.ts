import { expect, test } from "vitest";
import { mcpServer } from "../../src/tools/mcp/index.ts";
import { overrideTools } from "../../src/tools/overrides/index.ts";
import { calls, open, results, userTexts } from "../support/runs.ts";
import { httpShop, stdioShop } from "./support.ts";

const getOrder = { tool: "shop__get_order", input: { orderId: "{{input.orderId}}" } };
const reconcile = {
  ...getOrder,
  happenedWhen: { status: "refunded", "refund.orderId": "{{input.orderId}}" },
  notHappenedWhen: { status: "paid" },
  output: "refund",
};
const undo = { tool: "shop__cancel_refund", input: { id: "{{output.id}}" } };

/** Only the refund is allowed, so a look-up runs only if it has become a read. */
async function desk(shop, override, script = []) {
  const tools = overrideTools(mcpServer("shop", shop.options), { shop__refund: override });
  const opened = await open(script, { tools, policy: { allow: ["shop__refund"] } });
  return { ...opened, refund: (input) => opened.runtime.call("desk", "shop__refund", { orderId: "1", ...input }) };
}

test("a write whose server crashed is unknown, and only a repeat on the same target asks", async () => {
  const shop = stdioShop();
  const refund = (input) => calls(["shop__refund", input]);
  const script = [refund({ orderId: "1", fault: "crash-after" }), refund({ orderId: "2" }), refund({ orderId: "1" })];
  const run = await (await desk(shop, { target: "orderId" }, script)).start();
  expect(run).toMatchObject({
    status: "waiting",
    unsettled: [{ input: { orderId: "1" } }],
    waits: [{ input: { orderId: "1" } }],
  });
  expect(shop.entries("refund").map(({ orderId }) => orderId)).toEqual(["1", "2"]);
});

test("reconcile finds a write that happened, and undo reverses it with the id that was found", async () => {
  const shop = stdioShop();
  const { runtime, refund } = await desk(shop, { reconcile, undo });
  const run = await refund({ fault: "crash-after" });
  expect(run).toMatchObject({ status: "done", unsettled: [] });
  expect(shop.entries("attempt")).toHaveLength(1);
  expect((await runtime.undo(run.id)).undo).toMatchObject({ reversed: [{ tool: "shop__refund" }], notReversed: [] });
  expect(shop.entries("cancellation")).toEqual([{ type: "cancellation", id: 1 }]);
});

test("reconcile finds a write that did not happen, and it runs again after its deadline", async () => {
  const shop = await httpShop();
  shop.onCall = (response) => {
    shop.onCall = undefined;
    response.destroy();
  };
  const run = await (await desk(shop, { reconcile, timeoutMs: 1500 })).refund({});
  expect(run).toMatchObject({ status: "done", unsettled: [] });
  expect(shop.entries("refund")).toHaveLength(1);
});

test("a look-up that answers in a sentence settles nothing", async () => {
  const shop = await httpShop();
  const absent = { ...getOrder, notHappenedWhen: { refund: { exists: false } } };
  const { refund } = await desk(shop, { reconcile: absent, timeoutMs: 1500 });
  expect((await refund({ orderId: "lost", fault: "hang-after" })).unsettled).toHaveLength(1);
  expect(shop.entries("attempt")).toHaveLength(1);
});

test("an idempotency argument is hidden, filled in over the model's, and makes a repeat safe", async () => {
  const shop = stdioShop();
  const { runtime, refund } = await desk(shop, { idempotencyArgument: "key" });
  const { tools } = await runtime.tools("desk");
  const { properties } = tools.find(({ name }) => name === "shop__refund")!.inputSchema;
  expect(Object.keys(properties)).toEqual(["orderId", "amount", "fault"]);
  expect(await refund({ fault: "crash-after", key: "invented" })).toMatchObject({ status: "done", unsettled: [] });
  const keys = shop.entries("attempt").map(({ key }) => key);
  expect(keys).toEqual([expect.stringMatching(/^call/), keys[0]]);
  expect(shop.entries("refund")).toHaveLength(1);
});

test("verify catches a success that is not true", async () => {
  const verify = {
    ...getOrder,
    passWhen: { "refund.id": "{{output.id}}", "refund.amount": { gte: "{{input.amount}}" } },
  };
  const { refund } = await desk(await httpShop(), { verify });
  expect((await refund({ amount: 9, fault: "lie" })).reason).toContain("could not be verified");
  expect(await refund({ amount: 9 })).toMatchObject({ status: "done" });
});

test("an error inside a success is a definite failure", async () => {
  const { runtime, refund } = await desk(await httpShop(), { failWhen: { ok: false }, undo });
  const run = await refund({ fault: "decline" });
  expect(run).toMatchObject({ status: "failed", reason: expect.stringContaining("card expired"), unsettled: [] });
  expect(await runtime.planUndo(run.id)).toEqual([]);
});

test("checks warn or block", async () => {
  const checks = [
    { action: "warn", when: { id: 1 }, message: "the first of the day" },
    { action: "block", when: { id: { gt: 1 } }, message: "one too many" },
  ];
  const script = [calls(["shop__refund", { orderId: "1" }], ["shop__refund", { orderId: "2" }]), "done"];
  const { model, start } = await desk(await httpShop(), { checks }, script);
  await start();
  expect(results(model)).toEqual([
    '{"ok":true,"id":1}\n[Warning: the first of the day]',
    expect.stringContaining("blocked by a check: one too many"),
  ]);
});

test("an undo that refers to something missing sends nothing", async () => {
  const shop = await httpShop();
  const { runtime, refund } = await desk(shop, { undo: { ...undo, input: { id: "{{output.refundId}}" } } });
  const run = await runtime.undo((await refund({})).id);
  expect(run.undo?.notReversed).toMatchObject([
    { reason: expect.stringContaining("`{{output.refundId}}` has no value") },
  ]);
  expect(shop.calls()).toHaveLength(1);
});

test("a server's credential is redacted from a prompt, which is recorded before any tool is listed", async () => {
  const options = { url: (await httpShop()).url, headers: { Authorization: "Bearer the-shop-token" } };
  const { runtime, model } = await desk({ options }, {}, ["done"]);
  await runtime.run("desk", "Use the-shop-token");
  expect(userTexts(model)).toEqual(["Use [redacted]"]);
});
