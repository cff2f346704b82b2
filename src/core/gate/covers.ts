import { type CallState, lastApproval, type TreeState, type WaitState } from "../journal/state.ts";
import { digest, type Json } from "../json.ts";
import type { Entry } from "./catalog.ts";

/** Stands for one call: its tool's definition, and its exact arguments. */
export function coverOf(entry: Entry, input: Json): string {
  return digest([entry.digest(), input]).slice(0, 32);
}

/**
 * The approval of a plan that covers this call: that of the latest earlier call of the same composite to have recorded
 * `covers`. Each entry there is good for the first call with its label, so no other step can take it by having the same arguments.
 */
export function coveringApproval({ facts }: TreeState, call: CallState, entry: Entry): WaitState | undefined {
  if (!call.parent || call.undoes || !facts.has("covers")) return undefined;
  const earlier = call.parent.nested.slice(0, call.parent.nested.indexOf(call));
  const index = earlier.findLastIndex((each) => each.facts.some(({ type }) => type === "covers"));
  const plan = earlier[index];
  const wait = plan?.outcome?.status === "ok" ? lastApproval(plan) : undefined;
  if (!plan || wait?.answer?.decision !== "approved") return undefined;

  const { calls = [] } = plan.facts.findLast((fact) => fact.type === "covers") ?? {};
  const isCovered = calls.some(({ label, cover }) => label === call.label && cover === coverOf(entry, call.input));
  const isUsed = earlier.slice(index + 1).some(({ label }) => label === call.label);
  return isCovered && !isUsed ? wait : undefined;
}
