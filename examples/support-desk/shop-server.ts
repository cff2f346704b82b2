// An ordinary MCP server. It has no idempotency keys: asked twice, it refunds twice.
import { setTimeout as sleep } from "node:timers/promises";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { openShop } from "./shop.ts";

const shop = openShop();
const reply = (value: unknown) => ({ content: [{ type: "text" as const, text: JSON.stringify(value) }] });
const refuse = (text: string) => ({ content: [{ type: "text" as const, text }], isError: true });
const findOrder = (id: string) => shop.prepare("SELECT * FROM orders WHERE id = ?").get(id);
const orderNumber = z.string().describe("The number on the customer's receipt.");

serveStdio(() => {
  const server = new McpServer({ name: "shop", version: "1.0.0" });

  server.registerTool(
    "get_order",
    {
      description: "Look up an order, and its refund if it has one.",
      inputSchema: z.object({ orderId: orderNumber }),
      annotations: { readOnlyHint: true },
    },
    ({ orderId }) => {
      const order = findOrder(orderId);
      const refund = shop.prepare("SELECT id, amount FROM refunds WHERE orderId = ? AND status = 'paid'").get(orderId);
      return order
        ? reply({ ...order, refunded: refund !== undefined, refund })
        : refuse(`There is no order ${orderId}.`);
    },
  );

  server.registerTool(
    "refund",
    {
      description: "Pay money back for an order.",
      inputSchema: z.object({
        orderId: orderNumber,
        amount: z.number().positive().describe("How much to pay back, in US dollars."),
      }),
    },
    async ({ orderId, amount }) => {
      if (!findOrder(orderId)) return refuse(`There is no order ${orderId}.`);
      const refund = shop
        .prepare("INSERT INTO refunds VALUES (NULL, ?, ?, 'paid') RETURNING id, amount")
        .get(orderId, amount);
      // The money has left, and the bank is slow to confirm it.
      await sleep(Number(process.env.BANK_DELAY_MS ?? 0), undefined, { ref: false });
      return reply(refund);
    },
  );

  server.registerTool(
    "reverse_refund",
    {
      description: "Take a refund back.",
      inputSchema: z.object({ refundId: z.number().describe("The id that the shop gave the refund.") }),
    },
    ({ refundId }) => {
      const { changes } = shop
        .prepare("UPDATE refunds SET status = 'reversed' WHERE id = ? AND status = 'paid'")
        .run(refundId);
      return changes ? reply({ reversed: refundId }) : refuse(`There is no paid refund ${refundId}.`);
    },
  );

  return server;
});
