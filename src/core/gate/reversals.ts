import { FairleadError, messageOf } from "../errors.ts";
import type { Host } from "../host.ts";
import type { Reversal } from "../journal/events.ts";
import { type CallState, factReader, isWithin, known, tookEffect, type TreeState } from "../journal/state.ts";
import { canonical, type Json, toJson } from "../json.ts";
import type { LeafTool } from "../tool.ts";
import { policyCall } from "./admission.ts";
import { agentOf } from "./agent-of.ts";
import type { Entry } from "./catalog.ts";
import { addsSecret } from "./hooks.ts";
import { listTools } from "./offer.ts";

function outputOf({ outcome, settlement, attempt }: CallState): Json | undefined {
  if (settlement || attempt?.returned) return structuredClone(settlement?.output ?? attempt?.returned?.output);
  return outcome?.status === "ok" ? toJson(outcome.output) : undefined;
}

/** What an undo would do: the tree's effects newest first, back to and including a call, or leaving out the first so many. */
export async function planUndo(host: Host, state: TreeState, to: CallState | number = 0): Promise<Reversal[]> {
  const unfinished = [...state.calls.values()].filter(
    (call) => !call.outcome && (state.inDoubt.has(call) || tookEffect(call)),
  );
  const effects = [...state.effects, ...unfinished];
  const from = typeof to === "number" ? to : effects.findIndex((call) => isWithin(call, (each) => each === to));
  if (from < 0) throw new FairleadError("usage", "That call changed nothing, so there is no undoing back to it.");

  const reversals: Reversal[] = [];
  for (const call of effects.slice(from).toReversed()) {
    if (isWithin(call, ({ undoes }) => undoes !== undefined)) continue;
    const wasInterrupted =
      call.attempt?.effect === "local" && call.attempt.failure?.uncertain !== false && !tookEffect(call);
    if (!tookEffect(call) && !state.inDoubt.has(call) && !wasInterrupted) continue;
    if (!(await mayHaveEffect(host, state, call))) continue;
    if (call.reversal && tookEffect(call.reversal)) continue;
    const effect = { call: call.id, tool: call.tool, input: call.startedWith ?? call.input };
    try {
      if (wasInterrupted && call.facts.length === 0) throw new Error("It failed part of the way through.");
      const by = await reversalOf(host, state, call);
      const denied = await denialOf(host, state, call, by).catch(() => {});
      reversals.push({ ...effect, by, ...(denied && { denied: host.secrets.redact(denied) }) });
    } catch (error) {
      reversals.push({ ...effect, obstacle: host.secrets.redact(messageOf(error)) });
    }
  }
  return reversals;
}

/** Refuses a plan that passes over an effect whose tool is missing only for now. It would reverse older ones from under it. */
export async function refuseOutages(host: Host, state: TreeState, reversals: readonly Reversal[]): Promise<void> {
  for (const { call, tool, by } of reversals) {
    const { run } = known(state.calls, call);
    const agent = by ? undefined : await agentOf(host, run).catch(() => {});
    if (!agent) continue;
    const { catalog, outages } = await listTools(host, agent, run);
    if (catalog.entries.has(tool) || outages.length === 0) continue;
    const why = outages.map(({ message }) => message).join(" ");
    const remedy = "Try again once it is back, or disable its server in the config to undo the rest without it.";
    throw new FairleadError("conflict", `Nothing was undone: \`${tool}\` is not available now. ${why} ${remedy}`);
  }
}

async function mayHaveEffect(host: Host, state: TreeState, call: CallState): Promise<boolean> {
  const agent = await agentOf(host, call.run).catch(() => {});
  const tool = agent && (await listTools(host, agent, call.run)).catalog.entries.get(call.tool)?.tool;
  if (tool?.kind !== "leaf" || isSightedWrite(call)) return true;
  // Such as text typed into a form that was never sent.
  const leftNoTrace = call.sighting?.effect === "local" && !tool.undo;
  return !leftNoTrace && (tool.hasEffect?.(call.facts, factReader(state)) ?? true);
}

/** Such as a click. Whatever its tool can put back, it may have done more in the application. */
function isSightedWrite({ sighting, attempt }: CallState): boolean {
  return sighting !== undefined && attempt?.effect === "write";
}

/** The call that reverses this one. Throws the reason if there is none. */
async function reversalOf(host: Host, state: TreeState, call: CallState): Promise<{ tool: string; input: Json }> {
  if (state.inDoubt.has(call)) throw new Error(`Its outcome is unknown. Settle ${call.id} first.`);
  if (call.reversal && state.inDoubt.has(call.reversal)) {
    throw new Error(`The outcome of its last reversal is unknown. Settle ${call.reversal.id} first.`);
  }
  const { catalog, outages } = await listTools(host, await agentOf(host, call.run), call.run);
  const entry = catalog.entries.get(call.tool);
  if (!entry) throw new Error(["The tool is not available.", ...outages.map(({ message }) => message)].join(" "));
  const undo = entry.tool.kind === "leaf" ? entry.tool.undo : undefined;
  if (!undo) throw new Error("The tool has no undo.");
  if (entry.tool.kind === "leaf" && entry.tool.hasEffect?.(call.facts, factReader(state)) === false)
    throw new Error("It changed no file, and what else it did cannot be reversed.");
  if (typeof undo === "function") return { tool: call.tool, input: call.startedWith ?? call.input };
  const input = await startedInput(entry, call);
  const undoInput = toJson(undo.input({ input, output: outputOf(call), idempotencyKey: call.id }) ?? {});
  if (addsSecret(host.secrets, call, undoInput))
    throw new Error("The arguments of its undo hold a secret, which cannot be journaled.");
  return { tool: undo.tool, input: undoInput };
}

/** A forecast only: the gate judges the reversal when its turn comes. */
async function denialOf(
  host: Host,
  state: TreeState,
  call: CallState,
  { tool, input }: { tool: string; input: Json },
): Promise<string | undefined> {
  const agent = await agentOf(host, call.run);
  const entry = (await listTools(host, agent, call.run)).catalog.entries.get(tool);
  if (!entry) return undefined;
  const reversal = policyCall({ state }, { call, entry, input: () => toJson(input) });
  const reasons = await Promise.all(agent.policies.map(async (policy) => policy.forbid?.(reversal)));
  return reasons.find((reason) => reason !== undefined);
}

/** The value that the tool was given. One that is not JSON, such as a date, is made again by the schema. */
async function startedInput(entry: Entry, call: CallState): Promise<unknown> {
  const result = await entry.validate(call.input);
  const isSame = result.problem === undefined && canonical(toJson(result.value)) === canonical(call.startedWith);
  return isSame ? result.value : toJson(call.startedWith);
}

/** A tool's own `undo` function, dressed as a call with the tool's name and input, so that the same rules apply to it. */
export function asReversal(entry: Entry, reversal: CallState, original: CallState): Entry {
  const { tool } = entry;
  if (tool.kind !== "leaf" || reversal.tool !== original.tool || typeof tool.undo === "object") return entry;
  const { description, inputSchema, timeoutMs, retry, throttle, outward, destination, undo } = tool;
  const execute: LeafTool["execute"] = (input, context) => undo?.(input, outputOf(original), context);
  return {
    ...entry,
    tool: {
      kind: "leaf",
      effect: tool.effect === "local" ? "local" : "write",
      description,
      inputSchema,
      timeoutMs,
      retry,
      throttle,
      outward,
      destination,
      execute,
    },
    validate: async () =>
      undo ? { value: await startedInput(entry, original) } : { problem: "the tool no longer has an undo" },
  };
}
