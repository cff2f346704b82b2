import type { CallState } from "../journal/state.ts";
import type { Json } from "../json.ts";
import type { Scope } from "../run/scope.ts";
import { shorten, suggest } from "../text.ts";
import type { Forecast } from "../tool-context.ts";
import { policyCall } from "./admission.ts";
import { coverOf } from "./covers.ts";
import { guardsOn, judge, withPrincipal } from "./judgement.ts";
import { offer } from "./offer.ts";
import { validate } from "./validation.ts";

/** What the gate would make of a call, were `asker` to propose it now. Nothing runs, and no model is asked. */
export async function forecast(
  scope: Scope,
  asker: CallState,
  name: string,
  input: Json | undefined,
): Promise<Forecast> {
  const { catalog } = await offer(scope);
  const { secrets } = scope.host;
  const entry = catalog.entries.get(name);
  if (!entry || entry.tool.duty || entry.tool.internal) {
    const names = catalog.summaries.map((summary) => summary.name);
    return { problem: `No tool named \`${shorten(name, 200)}\`.${suggest(name, names)}` };
  }
  const leaf = entry.tool.kind === "leaf" ? entry.tool : undefined;
  const { usd, undo } = leaf ?? {};
  const known = {
    effect: leaf?.effect ?? "none",
    usd: typeof usd === "function" ? null : (usd ?? 0),
    ...(undo && { undoneBy: typeof undo === "object" ? undo.tool : entry.name }),
  } as const;
  if (input === undefined) return known;

  const proposedAfter = [...scope.state.unknown];
  const call = { ...asker, tool: name, input, startedWith: undefined, sighting: undefined, waits: [], proposedAfter };
  const checked = await validate(call, entry, secrets);
  if (checked.problem !== undefined)
    return { problem: secrets.redact(`Invalid arguments for \`${entry.name}\`: ${checked.problem}.`) };
  const validated = checked.value;
  const agents = scope.lineage.map(({ agent }) => agent.policies);
  const the = { call: policyCall(scope, validated), authorities: withPrincipal(scope.host, call, agents) };
  const guards = guardsOn(validated, the, scope.state, secrets);
  const verdict = await judge(validated, { ...the, guards, scoreOf: () => ({ key: "", score: undefined }) });
  const { action, reason } =
    "classifier" in verdict ? { action: "ask" as const, reason: "The classifier will score it." } : verdict;
  // What is bound to the state of its target can be approved only when its turn has come.
  const canBeCovered = guards.length === 0 && !leaf?.inspect && !leaf?.fingerprint;
  return {
    ...known,
    ...(typeof usd === "function" && { usd: usd(validated.input()) }),
    action,
    reason: secrets.redact(reason),
    ...(canBeCovered && { cover: coverOf(entry, input) }),
  };
}
