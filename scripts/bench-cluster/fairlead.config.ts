import { setTimeout as sleep } from "node:timers/promises";
import { tool } from "../../src/index.ts";
import { scriptedModel } from "../../src/testing/index.ts";

const write = tool({ description: "Write", inputSchema: { type: "object" }, execute: () => "x".repeat(1000) });

/** A run is three replies and two writes. One whose prompt is `wait` asks for a write that needs an approval. */
export default {
  store: "${BENCH_STORE}",
  agentsMd: false,
  tools: { write, guarded: write },
  policy: { allow: ["write"], expiresInMs: 30 * 86_400_000 },
  model: scriptedModel(async ({ step, lastUserText }) => {
    await sleep(Number(process.env.BENCH_MODEL_MS));
    if (lastUserText === "wait") return step === 0 ? { calls: [{ tool: "guarded" }] } : "Done";
    return step < 2 ? { calls: [{ tool: "write", input: { step } }] } : "Done";
  }),
};
