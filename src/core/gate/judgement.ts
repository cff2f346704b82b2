import { messageOf } from "../errors.ts";
import type { Host } from "../host.ts";
import type { CallState, TreeState } from "../journal/state.ts";
import { type Case, decide, type Guard, type Policy, type Terms, termsOf } from "../policy.ts";
import type { Secrets } from "../secrets.ts";
import { outwardGuards } from "./outward-guard.ts";
import { repeatGuards } from "./repeat-guard.ts";
import type { Validated } from "./validation.ts";

// What the gate and the trials of a policy share, so that a trial says what the gate would.

type Subject = Pick<Case, "call" | "authorities">;

/** A principal's rules can only tighten, so it has no objection to what they leave open. */
const NO_OBJECTION: Policy = { judge: () => ({ action: "allow", reason: "" }), rate: () => "safe" };

/** The agents' policies, and then those of the principal for whom they act. */
export function withPrincipal(host: Host, { run }: CallState, agents: Case["authorities"]): Case["authorities"] {
  const own = run.principal ? host.mandateOf(run.principal).policies : [];
  return own.length > 0 ? [...agents, [...own, NO_OBJECTION]] : agents;
}

export function guardsOn(validated: Validated, the: Subject, { cleared }: TreeState, secrets: Secrets): Guard[] {
  const { call, authorities } = the;
  const reason = validated.call.sighting?.guard;
  return [
    ...(reason ? [{ id: "sighting", reason }] : []),
    ...repeatGuards(validated),
    ...outwardGuards(call, { authorities, cleared, secrets }),
    ...authorities.flat().flatMap((policy) => policy.guard?.(call) ?? []),
  ];
}

/** Never rejects: a policy that throws denies. */
export async function judge({ entry }: Validated, the: Omit<Case, "toolAsks">): ReturnType<typeof decide> {
  const { call } = the;
  const { needsApproval = false } = entry.tool;
  try {
    const toolAsks = () => (typeof needsApproval === "function" ? needsApproval(call.input, call) : needsApproval);
    return await decide({ ...the, toolAsks });
  } catch (error) {
    return { action: "deny", reason: `The policy failed: ${messageOf(error)}` };
  }
}

/** Terms that cannot be told are met by nobody. */
export function termsOn({ call, authorities }: Subject): Promise<Terms> {
  return termsOf(authorities.flat(), call).catch(() => ({ approvers: [] }));
}
