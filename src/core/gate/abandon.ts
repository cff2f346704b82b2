import type { Host } from "../host.ts";
import type { CallState, TreeState } from "../journal/state.ts";
import { toJson } from "../json.ts";
import { agentOf } from "./agent-of.ts";
import { callContext } from "./context.ts";
import { listTools } from "./offer.ts";

const PATIENCE_MS = 5000;

/**
 * Gives a function that lets the tools of paused calls stop their work elsewhere: those that have since been ended without
 * their tool, and all of them if the tree is over. Each is told once. Whatever they do, a write stays in doubt.
 */
export function watchPaused(host: Host, state: TreeState): (isOver: boolean) => Promise<void> {
  const paused = () => [...state.calls.values()].filter(({ pause }) => pause);
  const past = new Set(paused().filter(({ outcome }) => outcome));
  return (isOver) => {
    const isDropped = ({ outcome }: CallState) => (outcome ? !["ok", "error"].includes(outcome.status) : isOver);
    const dropped = paused().filter((call) => !past.has(call) && isDropped(call));
    for (const call of dropped) past.add(call);
    return abandonAll(host, state, dropped);
  };
}

async function abandonAll(host: Host, state: TreeState, paused: CallState[]): Promise<void> {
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
