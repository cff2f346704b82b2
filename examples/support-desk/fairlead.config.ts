import { join } from "node:path";
import { defineConfig } from "fairlead";
import { scriptedClerk } from "./scripted-clerk.ts";
import { journalFile, stateFolder } from "./shop.ts";

export default defineConfig({
  model: process.env.DESK_MODEL || scriptedClerk,
  instructions: "You run a shop's support desk. Look up an order before you refund it, and refund its whole total.",
  mcpServers: {
    shop: {
      command: process.execPath,
      args: ["--no-warnings", join(import.meta.dirname, "shop-server.ts")],
      env: { DESK_STATE: stateFolder, BANK_DELAY_MS: "${BANK_DELAY_MS:-0}" },
      // Believe the server when it says that a tool only reads. Everything else is a write, and asks.
      trusted: true,
    },
  },
  tools: {
    shop__refund: {
      target: "orderId",
      // How to find out whether a refund that never reported went through.
      reconcile: {
        tool: "shop__get_order",
        input: { orderId: "{{input.orderId}}" },
        happenedWhen: { refunded: true },
        notHappenedWhen: { refunded: false },
        output: "refund",
      },
      undo: { tool: "shop__reverse_refund", input: { refundId: "{{output.id}}" } },
    },
  },
  limits: { steps: 10 },
  store: journalFile,
});
