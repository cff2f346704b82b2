import type { CallContext, Effect } from "./tool.ts";

/** A validated call, as a policy sees it. */
export interface PolicyCall extends CallContext {
  tool: string;
  /** The tool's name before it was made legal for providers. */
  originalName: string;
  /** `none` for a composite, whose nested calls are judged one by one. */
  effect: Effect | "none";
  /** The very value that the tool will get. */
  input: unknown;
}

export interface Verdict {
  action: "allow" | "ask" | "deny";
  reason: string;
  /** No rule matched. */
  byDefault?: boolean;
}

type Awaitable<T> = T | PromiseLike<T>;

/** Each method is one rank in the order of decisions; `undefined` passes the call on. A policy that throws denies. */
export interface Policy {
  /** The reason to deny. Nothing outranks it, not even an approval. */
  forbid?(call: PolicyCall): Awaitable<string | undefined>;
  /** Decides a call that is neither forbidden, guarded nor approved. The first of an agent's policies to answer wins. */
  judge?(call: PolicyCall): Awaitable<Verdict | undefined>;
  /** Warnings about what looks like a mistake, given the agent's tools. */
  review?(tools: readonly Pick<PolicyCall, "tool" | "originalName">[]): string[];
}

/** A reason to ask that no rule overrides. Only an approval that showed it lifts it. */
export interface Guard {
  id: string;
  reason: string;
}

export interface Case {
  call: PolicyCall;
  /** The policies of the run's agent, and of each ancestor's. */
  authorities: readonly (readonly Policy[])[];
  guards: readonly Guard[];
  /** An approval of this very call, with the guards that it was shown. */
  approval?: { guards: readonly string[]; yieldsToRules?: boolean };
  /** The tool's own `needsApproval`. */
  toolAsks(): Awaitable<boolean | string>;
}

const STRICTNESS = { allow: 0, ask: 1, deny: 2 };

/** The order of decisions. The first rank that applies decides. */
export async function decide(the: Case): Promise<Verdict> {
  for (const policy of the.authorities.flat()) {
    const reason = await policy.forbid?.(the.call);
    if (reason !== undefined) return { action: "deny", reason };
  }

  if (the.guards.some(({ id }) => !the.approval?.guards.includes(id))) {
    return { action: "ask", reason: the.guards.map(({ reason }) => reason).join(" ") };
  }

  const approved: Verdict = { action: "allow", reason: "It was approved." };
  if (the.approval && !the.approval.yieldsToRules) return approved;

  const verdicts: Verdict[] = [];
  for (const policies of the.authorities) verdicts.push(await judge(policies, the.call));
  const asks = await the.toolAsks();
  if (asks) verdicts.push({ action: "ask", reason: typeof asks === "string" ? asks : "The tool asks for approval." });
  if (the.approval) return verdicts.find(({ action, byDefault }) => action === "ask" && !byDefault) ?? approved;
  return verdicts.reduce((strictest, next) =>
    STRICTNESS[next.action] > STRICTNESS[strictest.action] ? next : strictest,
  );
}

async function judge(policies: readonly Policy[], call: PolicyCall): Promise<Verdict> {
  for (const policy of policies) {
    const verdict = await policy.judge?.(call);
    if (verdict) return verdict;
  }
  return call.effect === "write"
    ? { action: "ask", reason: "It is a write, and no rule allows it.", byDefault: true }
    : { action: "allow", reason: "It changes nothing outside the workspace." };
}
