// Function tools whose effects are lines in a file, so that a test can count them across restarts.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { composite, tool } from "fairlead";
import { z } from "zod";

const path = (name) => join(process.env.SCENE, name);
const act = (what) => (input) => (appendFileSync(path("effects"), `${JSON.stringify({ [what]: input })}\n`), { id: 7 });
const order = z.object({ orderId: z.string().describe("The order's number") });

export const tools = {
  get_order: tool({
    description: "Look up an order.",
    inputSchema: order,
    effect: "read",
    execute: ({ orderId }) => ({ orderId, item: "Brass ship's bell", total: 84.5 }),
  }),
  get_customer: tool({
    description: "Read a customer's address and history.",
    inputSchema: order,
    effect: "read",
    private: true,
    execute: () => ({ name: "Dana Whitlock", address: "4 Quay Lane" }),
  }),
  refund: tool({
    description: "Pay money back for an order.",
    inputSchema: order.extend({ amount: z.number().positive().describe("In dollars"), note: z.string().optional() }),
    outward: false,
    execute: act("refund"),
    undo: act("reverse"),
  }),
  send_email: tool({
    description: "Send an email from the support desk.",
    inputSchema: z.object({ to: z.string(), subject: z.string(), body: z.string() }),
    destination: ({ to }) => to,
    execute: act("email"),
  }),
  wire: tool({
    description: "Wire money to a supplier.",
    inputSchema: z.object({ iban: z.string(), amount: z.number() }),
    execute(input) {
      act("wire")(input);
      throw new Error("The bank closed the connection.");
    },
  }),
  click: tool({
    description: "Press something in the warehouse system.",
    inputSchema: z.object({ name: z.string() }),
    preview: () => ({
      screenshot: {
        mediaType: "image/png",
        data: readFileSync(path("screen.png"), "base64"),
        target: { x: 40, y: 200, width: 160, height: 40 },
      },
    }),
    execute: act("click"),
  }),
  reindex: tool({
    description: "Rebuild the search index. It takes a while.",
    inputSchema: z.object({}),
    effect: "read",
    async execute(_, context) {
      while (!existsSync(path("reindexed"))) {
        context.progress("Reading the catalogue");
        await sleep(100, undefined, { signal: context.signal });
      }
      return "Reindexed.";
    },
  }),
  escalate: composite({
    description: "Hand a case to the billing agent.",
    inputSchema: z.object({ brief: z.string() }),
    execute: async ({ brief }, context) => (await context.run("billing", brief)).text,
  }),
  audit: composite({
    description: "Look up many orders.",
    inputSchema: z.object({ count: z.number() }),
    async execute({ count }, context) {
      await Promise.all(
        Array.from({ length: count }, (_, index) => context.call("get_order", { orderId: `A${index}` })),
      );
      return `Audited ${count} orders.`;
    },
  }),
};
