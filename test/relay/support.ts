import { ToolError } from "../../src/index.ts";
import { open } from "../support/runs.ts";

export const ann = { id: "ann" };
export const WINDOW_MS = 60_000;
export const IDLE_MS = 600_000;

export function dropped() {
  throw new ToolError("The connection dropped.", { kind: "transient", uncertain: true });
}

/** A runtime whose agent has no model, and a client of its relay. The client gets each reply unless it `losesReply`. */
export async function openRelay(options) {
  const { runtime } = await open([], options);
  const relay = runtime.internals.relay({ repeatWindowMs: WINDOW_MS, labelIdleMs: IDLE_MS });
  async function call(tool, input = {}, { losesReply, holdMs = 0, signal, ...rest } = {}) {
    const relayed = await relay.call({ agent: "desk", principal: ann, tool, input, ...rest }, { holdMs, signal });
    if (!losesReply) relayed.delivered();
    return relayed;
  }
  return { runtime, relay, call };
}
