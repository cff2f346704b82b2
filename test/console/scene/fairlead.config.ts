// Everything that the console can show, behind a real `fairlead serve`. SCENE is a folder for its state.
import { join } from "node:path";
import { defineConfig, plan } from "fairlead";
import { planner, playModel } from "./model.ts";
import { tools } from "./tools.ts";

const DESK = [...Object.keys(tools), "forms__*"];

/** Half a day away in Tokyo, so that the schedule never fires during a test. */
const HOUR = (new Date().getUTCHours() + 9 + 12) % 24;
const webhook = { scheme: "hmac", secret: "the-scene's-secret" };

const TRIGGERS = {
  tickets: { webhook, agent: "support", prompt: "Triage this support ticket.", events: ["ticket"], key: "ticket.id" },
  stock: { agent: "support", prompt: "Sync the stock levels.", retry: { attempts: 1 } },
  prices: { webhook, agent: "billing", prompt: "Sync the prices.", retry: { initialDelayMs: 600_000 } },
  digest: {
    agent: "support",
    schedule: { cron: `0 ${HOUR} * * *`, timezone: "Asia/Tokyo" },
    prompt: "Describe yesterday's damage.",
  },
};

export default defineConfig({
  model: playModel("scripted/large", { input: 3, cacheRead: 0.3, output: 15 }),
  store: join(process.env.SCENE, "state/fairlead.db"),
  workspace: join(process.env.SCENE, "work"),
  builtins: ["files", "shell"],
  checks: ["grep -q 'price . quantity' cart.mjs"],
  tools: { ...tools, plan: plan({ planner, workerLimits: { usd: 0.05 }, onFailure: "rollback" }) },
  mcpServers: {
    forms: { command: process.execPath, args: [join(import.meta.dirname, "forms-server.ts")], trusted: true },
    ledger: { command: "ledger-mcp", env: { TOKEN: "${SCENE_LEDGER_TOKEN}" } },
  },
  policy: { allow: ["wire"], ask: ["edit_file"] },
  limits: { usd: 0.5, steps: 30 },
  triggers: process.env.SCENE_NO_TRIGGERS ? {} : TRIGGERS,
  agents: {
    support: { tools: DESK },
    billing: { tools: DESK, model: playModel("scripted/small", { input: 1, cacheRead: 0.1, output: 5 }) },
    dispatch: { tools: ["plan", "get_order", "refund", "send_email"] },
    coder: { tools: ["*_file", "shell"] },
  },
});
