import { type CallState, type TreeState } from "../journal/state.ts";
import { toJson } from "../json.ts";
import type { Host } from "../run/scope.ts";
import { agentOf } from "./agent-of.ts";
import { callContext } from "./context.ts";
import { listTools } from "./offer.ts";

const PATIENCE_MS = 5000;

/** Lets the tools of a cancelled tree's paused calls stop their work elsewhere. Whatever they do, a write stays in doubt. */
export async function abandonPaused(host: Host, state: TreeState): Promise<void> {
  const paused = [...state.calls.values()].filter(({ pause, outcome }) => pause && !outcome);
  if (paused.length === 0) return;
  const controller = new AbortController();
  const abandon = async (call: CallState) => {
    const { catalog } = await listTools(host, await agentOf(host, call.run), call.run);
    const tool = catalog.entries.get(call.tool)?.tool;
    const context = { ...callContext({ state }, call), signal: controller.signal };
    if (tool?.kind === "leaf") await tool.abandon?.(toJson(call.pause?.state), context);
  };
  const timeUp = Promise.withResolvers<void>();
  const stopTimer = host.clock.after(PATIENCE_MS, timeUp.resolve);
  await Promise.race([Promise.allSettled(paused.map(abandon)), timeUp.promise]);
  stopTimer();
  controller.abort();
}
