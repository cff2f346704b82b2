import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { canonical } from "../../core/json.ts";
import type { StandingApproval, Streak } from "../../core/records.ts";
import { describeReach, hasExpired, isSameSubject } from "../../policies/standing.ts";
import { checkApprover } from "../inputs/answer.ts";
import { pick } from "../lookup.ts";
import { lifetime } from "./standing.ts";

/** So many clean approvals in a row earn a proposal. */
const EARNED_AFTER = 10;

interface Described {
  id: string;
  agent: string;
  principal?: string;
  tool: string;
  /** The calls that it is for, in the words of rules. */
  covers: string;
}

export interface Approval extends Described {
  /** The root run that it is limited to. */
  run?: string;
  by?: string;
  /** ISO 8601 times. */
  createdAt: string;
  expiresAt?: string;
  /** It was an accepted proposal, and lapses at a denial or an undo. */
  isEarned: boolean;
}

export interface Proposal extends Described {
  /** How many such calls people have approved in a row. */
  streak: number;
  approvers?: string[];
}

/** The store's standing approvals, and those that Fairlead proposes. None of this needs an agent. */
export class Approvals {
  readonly #host: Host;

  /** @internal */
  constructor(host: Host) {
    this.#host = host;
  }

  /** Oldest first, without those that have expired. */
  async list(): Promise<Approval[]> {
    return (await this.#current()).map(viewApproval);
  }

  /** It holds for the next call, in every process. */
  async revoke(id: string): Promise<Approval> {
    const { store } = this.#host;
    const approval = pick("approval", id, await store.approvals());
    if (await store.revoke(approval.id)) return viewApproval(approval);
    throw new FairleadError("conflict", `The approval ${approval.id} has just ended.`);
  }

  /** What a clean record has earned. A proposal allows nothing until it is accepted. */
  async proposals(): Promise<Proposal[]> {
    return (await this.#earned()).map((streak) => ({
      ...describe(streak),
      streak: streak.length,
      ...(streak.approvers && { approvers: streak.approvers }),
    }));
  }

  /** Turns a proposal into a standing approval. `by` names the person. */
  async accept(id: string, options: { by?: string; expiresInMs?: number } = {}): Promise<Approval> {
    rejectUnknownOptions("accept()", options, ["by", "expiresInMs"]);
    const { store, clock } = this.#host;
    const streak = pick("proposal", id, await this.#earned());
    const { agent, principal, tool, definition, commands, approvers } = streak;
    checkApprover(approvers, options.by, "these calls");
    const approval: StandingApproval = {
      id: clock.id("approval"),
      agent,
      principal,
      tool,
      definition,
      commands,
      by: options.by,
      ...lifetime(clock.now(), options.expiresInMs),
      isEarned: true,
    };
    if (await store.redeem(streak, approval)) return viewApproval(approval);
    throw new FairleadError("conflict", `The proposal ${streak.id} has just been accepted, or its record was broken.`);
  }

  async #current(): Promise<StandingApproval[]> {
    const { store, clock } = this.#host;
    return (await store.approvals()).filter((approval) => !hasExpired(approval, clock));
  }

  async #earned(): Promise<Streak[]> {
    const streaks = await this.#host.store.streaks(EARNED_AFTER);
    const lasting = streaks.length > 0 ? (await this.#current()).filter(({ run, when }) => !run && !when) : [];
    const isGiven = (streak: Streak) =>
      lasting.some(
        (each) =>
          isSameSubject(each, streak) && canonical(each.commands ?? streak.commands) === canonical(streak.commands),
      );
    return streaks.filter((streak) => !isGiven(streak));
  }
}

function describe(subject: StandingApproval | Streak): Described {
  const { id, agent, principal, tool } = subject;
  return { id, agent, ...(principal !== undefined && { principal }), tool, covers: describeReach(subject) };
}

export function viewApproval(approval: StandingApproval): Approval {
  const { run, by, createdAt, expiresAt, isEarned = false } = approval;
  return {
    ...describe(approval),
    ...(run !== undefined && { run }),
    ...(by !== undefined && { by }),
    createdAt: new Date(createdAt).toISOString(),
    ...(expiresAt !== undefined && { expiresAt: new Date(expiresAt).toISOString() }),
    isEarned,
  };
}
