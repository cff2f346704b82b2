import type { Clock } from "../core/clock.ts";
import type { Policy } from "../core/policy.ts";
import type { StandingApproval, Subject } from "../core/records.ts";
import type { Store } from "../core/store.ts";
import { compileConditions, type Conditions, describeConditions } from "./conditions.ts";
import { commandsCover } from "./standing-commands.ts";

/** Which of a tool's calls an approval is for. */
export type Reach = Pick<StandingApproval, "tool" | "commands" | "when">;

/** Asks the store at every call, so that a revocation in any process holds for the next one. */
export function standingPolicy(store: Store, clock: Clock): Policy {
  return {
    async grant(call, terms) {
      const subject = {
        agent: call.agent,
        principal: call.principal?.id,
        tool: call.tool,
        definition: call.definition,
      };
      for (const approval of await store.approvals({ tool: call.tool, run: call.tree })) {
        if (!isSameSubject(approval, subject) || hasExpired(approval, clock)) continue;
        if (!(await reaches(approval, call.input))) continue;
        const { id, by } = approval;
        const { approvers } = await terms();
        if (approvers && !approvers.includes(by ?? "")) continue;
        const giver = by === undefined ? "" : `, given by ${by},`;
        return { id, reason: `The standing approval of \`${describeReach(approval)}\`${giver} allows it.` };
      }
      return undefined;
    },
  };
}

export function isSameSubject(a: Subject, b: Subject): boolean {
  return a.tool === b.tool && a.agent === b.agent && a.principal === b.principal && a.definition === b.definition;
}

export function hasExpired({ expiresAt = Infinity }: StandingApproval, clock: Clock): boolean {
  return clock.now() >= expiresAt;
}

/** Throws if a pattern or a condition is malformed. */
export async function reaches({ commands, when }: Reach, input: unknown): Promise<boolean> {
  if (when && compileConditions(asConditions(when), "every")(input) !== true) return false;
  return !commands || commandsCover(commands, input);
}

/** In the words of rules, such as `shell(git add *), shell(git commit *)` or `refund when amount ≤ 50`. */
export function describeReach({ tool, commands = [], when }: Reach): string {
  const rules = commands.length > 0 ? commands.map((command) => `${tool}(${command})`).join(", ") : tool;
  return when ? `${rules} when ${describeConditions(asConditions(when))}` : rules;
}

function asConditions(when: NonNullable<Reach["when"]>): Conditions {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- compiling them checks them, before they are stored
  return when as Conditions;
}
