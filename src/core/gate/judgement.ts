import { messageOf } from "../errors.ts";
import type { TreeState } from "../journal/state.ts";
import { type Case, decide, type Guard, type Terms, termsOf } from "../policy.ts";
import type { Secrets } from "../secrets.ts";
import { outwardGuards } from "./outward-guard.ts";
import { repeatGuards } from "./repeat-guard.ts";
import type { Validated } from "./validation.ts";

// What the gate and the trials of a policy share, so that a trial says what the gate would.

type Subject = Pick<Case, "call" | "authorities">;

export function guardsOn(validated: Validated, the: Subject, { cleared }: TreeState, secrets: Secrets): Guard[] {
  const { call, authorities } = the;
  return [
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
