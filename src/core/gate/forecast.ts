import type { CallState } from "../journal/state.ts";
import type { Json } from "../json.ts";
import type { Case } from "../policy.ts";
import type { Scope } from "../run/scope.ts";
import { shorten, suggest } from "../text.ts";
import type { Forecast } from "../tool-context.ts";
import { policyCall } from "./admission.ts";
import type { Entry } from "./catalog.ts";
import { coverOf } from "./covers.ts";
import { guardsOn, judge, withPrincipal } from "./judgement.ts";
import { offer } from "./offer.ts";
import { validate, type Validated } from "./validation.ts";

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
    // A composite costs what its calls do.
    usd: !leaf || typeof usd === "function" ? null : (usd ?? 0),
    ...(undo && { undoneBy: typeof undo === "object" ? undo.tool : entry.name }),
  } as const;

  const proposedAfter = [...scope.state.unknown];
  const call = {
    ...asker,
    tool: name,
    input: input ?? {},
    startedWith: undefined,
    sighting: undefined,
    waits: [],
    proposedAfter,
  };
  const agents = scope.lineage.map(({ agent }) => agent.policies);
  const authorities = withPrincipal(scope.host, call, agents);
  const blindly = async () => ({ ...known, ...(await judgeBlindly(scope, call, entry, authorities)) });
  if (input === undefined) return blindly();

  const checked = await validate(call, entry, secrets);
  if (checked.problem !== undefined)
    return { problem: secrets.redact(`Invalid arguments for \`${entry.name}\`: ${checked.problem}.`) };
  const validated = checked.value;
  const price = typeof usd === "function" && { usd: priceOf(() => usd(validated.input())) };
  // Rules may turn on what `inspect` finds, which is not known yet.
  if (leaf?.inspect) return { ...(await blindly()), ...price };
  const the = { call: policyCall(scope, validated), authorities };
  const guards = guardsOn(validated, the, scope.state, secrets);
  const verdict = await verdictOn(scope, validated, { ...the, guards });
  // What is bound to the state of its target can be approved only when its turn has come.
  const canBeCovered = guards.length === 0 && !leaf?.fingerprint;
  return { ...known, ...price, ...verdict, ...(canBeCovered && { cover: coverOf(entry, input) }) };
}

async function verdictOn({ host }: Scope, validated: Validated, the: Pick<Case, "call" | "authorities" | "guards">) {
  const verdict = await judge(validated, { ...the, scoreOf: () => ({ key: "", score: undefined }) });
  if ("classifier" in verdict) return { action: "ask" as const, reason: "The classifier will score it." };
  return { action: verdict.action, reason: host.secrets.redact(verdict.reason) };
}

/** The verdict, if the policies reach it without looking at the arguments. */
async function judgeBlindly(scope: Scope, call: CallState, entry: Entry, authorities: Case["authorities"]) {
  const validated = { call, entry, json: {}, input: () => ({}) };
  let hasLooked = false;
  const unknown = {
    get() {
      hasLooked = true;
      throw new Error("The arguments are not known yet.");
    },
  };
  const blind = Object.defineProperties(policyCall(scope, validated), { input: unknown, destinations: unknown });
  const verdict = await verdictOn(scope, validated, { call: blind, authorities, guards: [] });
  return hasLooked ? undefined : verdict;
}

function priceOf(price: () => number): number | null {
  try {
    const usd = price();
    return Number.isFinite(usd) && usd >= 0 ? usd : null;
  } catch {
    return null;
  }
}
