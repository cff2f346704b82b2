import type { Model, ModelReply, ModelRequest } from "./model.ts";
import type { CallContext } from "./tool-context.ts";
import type { Effect } from "./tool.ts";

/** A validated call, as a policy sees it. */
export interface PolicyCall extends CallContext {
  /** The id of the root run. */
  tree: string;
  tool: string;
  /** The tool's name before it was made legal for providers. */
  originalName: string;
  description: string;
  /** A digest of the tool's name, description, schema and effect. */
  definition: string;
  /** `none` for a composite, whose nested calls are judged one by one. */
  effect: Effect | "none";
  /** Set when the runtime makes the call by itself. */
  duty?: "setup" | "check";
  /** The very value that the tool will get. */
  input: unknown;
  /** Where it sends that: nowhere, `tool:NAME` if its tool does not say, or `?` if that could not be told. */
  destinations: readonly string[];
}

export interface KnownTool extends Pick<PolicyCall, "tool" | "originalName"> {
  /** The names that its schema lists, if it lists any. */
  arguments?: readonly string[];
}

export interface Verdict {
  action: "allow" | "ask" | "deny";
  reason: string;
  /** No rule matched. */
  byDefault?: boolean;
  /** The id of the standing approval that allows it. */
  grant?: string;
}

/** What an approval must meet. */
export interface Terms {
  /** Who may give it. */
  approvers?: string[];
  /** After this it can be neither given nor used. */
  expiresInMs?: number;
}

export type Score = Pick<Verdict, "action" | "reason"> & { risk?: number };

/** A model that scores calls. The gate makes the request, so that it is budgeted and journaled. */
export interface Classifier {
  /** Changes whenever its scores would. */
  id: string;
  covers(call: PolicyCall): boolean;
  actionAt(risk: number): Verdict["action"];
  model(): Promise<Model>;
  /** `said` is what the user has said to the root run. No tool's result is on offer. */
  request(call: PolicyCall, said: readonly string[], model: Model): ModelRequest;
  /** Must not throw. */
  read(reply: ModelReply): Score;
}

type Awaitable<T> = T | PromiseLike<T>;

/** The first five are ranks in the order of decisions; `undefined` passes the call on. A policy that throws denies. */
export interface Policy {
  /** The reason to deny. Nothing outranks it, not even an approval. */
  forbid?(call: PolicyCall): Awaitable<string | undefined>;
  /** A reason to ask that only an approval of this very call lifts. */
  guard?(call: PolicyCall): Guard | undefined;
  /** A standing approval, given by someone whom the terms allow. It lifts no guard. */
  grant?(call: PolicyCall, terms: () => Promise<Terms>): Awaitable<{ id: string; reason: string } | undefined>;
  /** The first of an agent's policies to answer wins. */
  judge?(call: PolicyCall): Awaitable<Verdict | undefined>;
  /** Decides where `judge` gave nothing but a default. */
  classifier?: Classifier;
  terms?(call: PolicyCall): Awaitable<Terms>;
  rate?(destination: string): "safe" | "public" | undefined;
  /** Warnings about what looks like a mistake, given the agent's tools. One that `mayDelegate` may have children with others. */
  review?(tools: readonly KnownTool[], mayDelegate: boolean): string[];
}

/** A reason to ask that no rule overrides. Only an approval that showed it lifts it. */
export interface Guard {
  id: string;
  reason: string;
  /** Clearing this for the run would lift the guard from later calls. */
  destination?: string;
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
  /** What the classifier has said of this call, and the key to keep that under. */
  scoreOf(classifier: Classifier): { key: string; score: Score | undefined };
}

/** The call cannot be decided until it has been scored. */
export interface Unscored {
  classifier: Classifier;
  key: string;
}

/** The order of decisions. The first rank that applies decides. */
export async function decide(the: Case): Promise<Verdict | Unscored> {
  for (const policy of the.authorities.flat()) {
    const reason = await policy.forbid?.(the.call);
    if (reason !== undefined) return { action: "deny", reason };
  }
  if (the.guards.every(({ id }) => the.approval?.guards.includes(id))) return decideUnguarded(the);

  // A guard only tightens: what would be denied without it is denied, and the approver sees the rules' reasons too.
  const unscored: Verdict = { action: "ask", reason: "", byDefault: true };
  const otherwise = await decideUnguarded({ ...the, scoreOf: () => ({ key: "", score: unscored }) });
  const verdict = "classifier" in otherwise ? unscored : otherwise;
  if (verdict.action === "deny") return verdict;
  return askBecause([...the.guards, ...[verdict].filter(isAskRule)]);
}

async function decideUnguarded(the: Case): Promise<Verdict | Unscored> {
  const { call, authorities, approval } = the;
  const approved: Verdict = { action: "allow", reason: "It was approved." };
  if (approval && !approval.yieldsToRules) return approved;

  const verdicts: Verdict[] = [];
  for (const policies of authorities) verdicts.push(await judge(policies, call));
  const asks = await the.toolAsks();
  if (asks) verdicts.push({ action: "ask", reason: typeof asks === "string" ? asks : "The tool asks for approval." });
  const askRules = verdicts.filter(isAskRule);
  if (approval && askRules.length === 0) return approved;

  const classifiers = authorities.map((policies, index) =>
    verdicts[index]?.byDefault ? policies.find(({ classifier }) => classifier?.covers(call))?.classifier : undefined,
  );
  // A standing approval is its own agent's, and gives a child nothing that an ancestor denies.
  const denial = verdicts.find(({ action }, index) => action === "deny" && index > 0 && !classifiers[index]);
  if (denial && !approval) return denial;
  // It outranks the rules, but is looked up only where they would not simply let the call run.
  if (verdicts.some(({ action }) => action !== "allow") || classifiers.some(Boolean)) {
    for (const policy of authorities[0] ?? []) {
      const grant = await policy.grant?.(call, () => termsOf(authorities.flat(), call));
      if (grant) return { action: "allow", reason: grant.reason, grant: grant.id };
    }
  }
  if (approval) return askBecause(askRules);

  for (const [index, classifier] of classifiers.entries()) {
    if (!classifier || askRules.length > 0) continue;
    const { key, score } = the.scoreOf(classifier);
    if (!score) return { classifier, key };
    verdicts[index] = score;
  }
  const verdict = verdicts.reduce((kept, next) => (STRICTNESS[next.action] > STRICTNESS[kept.action] ? next : kept));
  return verdict.action === "ask" && askRules.length > 0 ? askBecause(askRules) : verdict;
}

const STRICTNESS = { allow: 0, ask: 1, deny: 2 };

function isAskRule({ action, byDefault }: Verdict): boolean {
  return action === "ask" && !byDefault;
}

function askBecause(causes: readonly { reason: string }[]): Verdict {
  return { action: "ask", reason: [...new Set(causes.map(({ reason }) => reason))].join(" ") };
}

async function judge(policies: readonly Policy[], call: PolicyCall): Promise<Verdict> {
  for (const policy of policies) {
    const verdict = await policy.judge?.(call);
    if (verdict) return verdict;
  }
  return call.effect === "write"
    ? { action: "ask", reason: "It is a write, and no rule allows it.", byDefault: true }
    : { action: "allow", reason: "It changes nothing outside the workspace.", byDefault: true };
}

/** The strictest of the policies' terms: only those whom all allow, and the shortest time. */
export async function termsOf(policies: readonly Policy[], call: PolicyCall): Promise<Terms> {
  return strictest(await Promise.all(policies.map(async (policy) => (await policy.terms?.(call)) ?? {})));
}

export function strictest(all: readonly Terms[]): Terms {
  const [first, ...others] = all.flatMap(({ approvers }) => (approvers ? [approvers] : []));
  const expiresInMs = Math.min(...all.map((terms) => terms.expiresInMs ?? Infinity));
  return {
    ...(first && { approvers: first.filter((name) => others.every((names) => names.includes(name))) }),
    ...(expiresInMs < Infinity && { expiresInMs }),
  };
}
