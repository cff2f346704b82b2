import { FairleadError, messageOf, rejectUnknownOptions } from "../core/errors.ts";
import { listTools } from "../core/gate/offer.ts";
import type { Host } from "../core/host.ts";
import type { Answer, NewEvent, Reversal, Source } from "../core/journal/events.ts";
import type { Journal } from "../core/journal/journal.ts";
import { rootOf, type RunState } from "../core/journal/state.ts";
import { type Run, viewUnreadable } from "../core/journal/view.ts";
import { canonical, digest, type Json } from "../core/json.ts";
import type { Limits } from "../core/limits.ts";
import type { TreeQuery } from "../core/store.ts";
import type { Agent } from "./agents/agent.ts";
import type { Registry } from "./agents/registry.ts";
import { describeTools, type ToolInfo } from "./agents/tool-info.ts";
import { Audit } from "./audit.ts";
import { readWork, type WorkOptions } from "./cluster/work.ts";
import { acceptArguments, acceptJson, acceptMessage } from "./inputs/accept.ts";
import { submitAnswer } from "./inputs/answer.ts";
import { acceptAttachments } from "./inputs/attachments.ts";
import { acceptLimits, checkModel, runIdOfKey, type RunOptions, startEvent, submitStart } from "./inputs/start.ts";
import { submitCancel, submitMessage, submitResume, submitSettlement, submitSignal } from "./inputs/submit.ts";
import { reversalsFor, submitUndo } from "./inputs/undo.ts";
import { type Internals, internalsOf } from "./internals.ts";
import { Keys } from "./keys.ts";
import { findInRun, findRun } from "./lookup.ts";
import type { Notifications } from "./notifications/notifications.ts";
import { Approvals } from "./policy/approvals.ts";
import type { StandingOptions } from "./policy/standing.ts";
import { PolicyTrials } from "./policy/trials.ts";
import { type ToolStats, toolStats } from "./tool-stats.ts";
import { Memo } from "./trees/memo.ts";
import { type Armed, recoverRuns } from "./trees/recover.ts";
import { type RunStream, toStream, watchTree } from "./trees/streams.ts";
import { FOLLOW_KEYS, type FollowOptions, type Trees } from "./trees/trees.ts";
import type { Triggers } from "./triggers/triggers.ts";

/** `by` names the person, for the audit trail. */
export type DecisionOptions = FollowOptions & { by?: string };

export interface ApproveOptions extends DecisionOptions, StandingOptions {
  /** Replaces the call's arguments, which are then validated and judged again. */
  input?: unknown;
  /** A destination that the run's later calls may send to unguarded. */
  clear?: string;
}

type AnyOutput = Json | undefined;

type RunQuery = Pick<TreeQuery, (typeof QUERY_KEYS)[number]>;

interface Parts extends Pick<Internals, "host" | "registry" | "principals" | "source"> {
  trees: Trees;
  triggers: Triggers;
  notifications: Notifications;
}

const QUERY_KEYS = [
  "principal",
  "agent",
  "status",
  "hasOpenWait",
  "hasUnsettled",
  "search",
  "before",
  "limit",
] as const;

/** Runs agents against one store. Every id that it takes may be shortened, and `last` names the newest run. */
export class Runtime implements AsyncDisposable {
  readonly audit: Audit;
  readonly approvals: Approvals;
  readonly policy: PolicyTrials;
  readonly keys: Keys;
  readonly triggers: Triggers;
  readonly notifications: Notifications;
  /** @internal */
  readonly internals: Internals;
  readonly #host: Host;
  readonly #registry: Registry;
  readonly #trees: Trees;
  readonly #listed: Memo<Run>;
  readonly #armed: Armed = new Map();
  readonly #source: Source | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(parts: Parts) {
    const { host, registry, trees, triggers, notifications, source } = parts;
    this.#host = host;
    this.#registry = registry;
    this.#trees = trees;
    this.#listed = new Memo(trees, (journal) => trees.view(journal));
    this.#source = source;
    this.audit = new Audit(host, trees);
    this.approvals = new Approvals(host);
    this.policy = new PolicyTrials(host);
    this.keys = new Keys(host);
    this.triggers = triggers;
    this.notifications = notifications;
    this.internals = internalsOf(parts);
  }

  /** Starts a run, and resolves when it rests. */
  run<Context, Output>(
    agent: Agent<Context, Output> | string,
    prompt: string,
    options?: RunOptions<NoInfer<Context>>,
  ): Promise<Run<unknown extends Output ? AnyOutput : Output>>;
  async run(agent: Agent | string, prompt: string, options: RunOptions = {}): Promise<Run> {
    return this.#start(agent, options, async (run) => {
      checkModel(this.#host, await this.#registry.load(agent), options);
      return {
        type: "message.received",
        run,
        text: acceptMessage(this.#host, prompt),
        ...acceptAttachments(options.attachments),
      };
    });
  }

  /** Starts a run of one call, with no model. It passes the agent's gate like any other; its result is the run's `output`. */
  async call<Context>(
    agent: Agent<Context> | string,
    tool: string,
    input: unknown = {},
    options: RunOptions<NoInfer<Context>> = {},
  ): Promise<Run> {
    if (typeof tool !== "string") throw new FairleadError("usage", "call() needs the name of a tool.");
    const call = this.#host.clock.id("call");
    return this.#start(agent, options, async (run) => ({
      type: "call.proposed",
      run,
      call,
      tool,
      input: acceptArguments(this.#host, input),
    }));
  }

  /** Starts a run, as `run` does, and gives its events. */
  stream<Context>(
    agent: Agent<Context> | string,
    prompt: string,
    options?: Omit<RunOptions<NoInfer<Context>>, "onEvent">,
  ): RunStream;
  /** Gives an existing run's events after a cursor, and follows it while any process is working on it. */
  stream(runId: string, options?: { after?: number }): RunStream;
  stream(subject: Agent | string, second: string | { after?: number } = {}, options: RunOptions = {}): RunStream {
    return toStream(async (onEvent, signal) => {
      if (typeof second === "string") return this.run(subject, second, { ...options, onEvent });
      if (typeof subject !== "string")
        throw new FairleadError("usage", "stream() needs an agent and a prompt, or the id of a run.");
      rejectUnknownOptions("stream()", second, ["after"]);
      const { tree } = await findRun(this.#host.store, subject);
      return watchTree(this.#host, this.#trees, tree, { after: second.after ?? 0, onEvent, signal });
    });
  }

  async get<Output = AnyOutput>(runId: string): Promise<Run<Output>> {
    const { id, tree } = await findRun(this.#host.store, runId);
    return typed<Output>(await this.#trees.use(tree, (journal) => this.#trees.view(journal, id)));
  }

  /** The root run that a wait, or a write that has started, belongs to. */
  async locate(kind: "wait" | "call", id: string): Promise<Run> {
    return this.get((await findInRun(this.#host.store, kind, id)).tree);
  }

  /** Root runs, newest first. `before` is the id of the last run of the previous page. */
  async list(query: RunQuery = {}): Promise<Run[]> {
    rejectUnknownOptions("list()", query, QUERY_KEYS);
    if (query.search !== undefined && typeof query.search !== "string")
      throw new FairleadError("usage", "`search` must be text.");
    const runs: Run[] = [];
    for (const summary of await this.#host.store.list(query)) {
      runs.push(await this.#listed.of(summary).catch((error: unknown) => viewUnreadable(summary, messageOf(error))));
    }
    return runs;
  }

  /** Continues a run with a follow-up. A run that is working or waiting sees it at its next step. */
  async send<Output = AnyOutput>(
    runId: string,
    message: string,
    options: FollowOptions & Pick<RunOptions, "limits" | "attachments"> = {},
  ): Promise<Run<Output>> {
    rejectUnknownOptions("send()", options, [...FOLLOW_KEYS, "limits", "attachments"]);
    const limits = acceptLimits(options.limits);
    const said = { text: acceptMessage(this.#host, message), ...acceptAttachments(options.attachments) };
    return this.#act(runId, options, (journal) => submitMessage(journal, said, limits));
  }

  /** Carries a run on from wherever it is, under this process's code and policy. `limits` replace the run's from now on. */
  async resume<Output = AnyOutput>(
    runId: string,
    options: FollowOptions & { limits?: Limits } = {},
  ): Promise<Run<Output>> {
    rejectUnknownOptions("resume()", options, [...FOLLOW_KEYS, "limits"]);
    const limits = acceptLimits(options.limits);
    return this.#act(runId, options, (journal) => submitResume(journal, limits));
  }

  /** Approves a call, and with `for` later ones like it. */
  async approve<Output = AnyOutput>(waitId: string, options: ApproveOptions = {}): Promise<Run<Output>> {
    rejectUnknownOptions("approve()", options, [
      ...FOLLOW_KEYS,
      "by",
      "input",
      "clear",
      "for",
      "pattern",
      "when",
      "expiresInMs",
    ]);
    const edit = options.input !== undefined && { input: acceptArguments(this.#host, options.input) };
    return this.#answer(waitId, { decision: "approved", ...edit, clears: options.clear }, options);
  }

  /** The model is told the reason. */
  async deny<Output = AnyOutput>(
    waitId: string,
    given: string | (DecisionOptions & { reason?: string }) = {},
  ): Promise<Run<Output>> {
    const options = typeof given === "string" ? { reason: given } : given;
    rejectUnknownOptions("deny()", options, [...FOLLOW_KEYS, "by", "reason"]);
    return this.#answer(
      waitId,
      { decision: "denied", reason: options.reason && acceptMessage(this.#host, options.reason) },
      options,
    );
  }

  /** Answers a composite tool's question. */
  async answer<Output = AnyOutput>(
    waitId: string,
    value: unknown,
    options: DecisionOptions = {},
  ): Promise<Run<Output>> {
    rejectUnknownOptions("answer()", options, [...FOLLOW_KEYS, "by"]);
    return this.#answer(
      waitId,
      { decision: "answered", value: this.#host.secrets.redactValue(acceptJson("The answer", value)) },
      options,
    );
  }

  /** Records what a person found out about a write whose outcome is unknown. `output` is for its `undo` to use. */
  async settle<Output = AnyOutput>(
    callId: string,
    options: DecisionOptions & { happened: boolean; output?: unknown },
  ): Promise<Run<Output>> {
    rejectUnknownOptions("The second argument of settle()", options, [...FOLLOW_KEYS, "by", "happened", "output"]);
    const { happened, by } = options;
    if (typeof happened !== "boolean") throw new FairleadError("usage", "settle() needs `happened`: true or false.");
    const output =
      options.output === undefined
        ? undefined
        : this.#host.secrets.redactValue(acceptJson("The output", options.output));
    const { id, tree } = await findInRun(this.#host.store, "call", callId);
    return this.#trees.use(tree, async (journal) => {
      const submit = async () =>
        submitSettlement(journal, id, { happened, output, by }, await this.#trees.isLive(journal));
      if (rootOf(journal.state).rest?.status === "waiting")
        return typed<Output>(await this.#trees.act(tree, options, submit));
      await submit();
      return typed<Output>(await this.#trees.view(journal));
    });
  }

  /** Tells a run of something that happened outside, for the wait that wants it, now or later. `key` makes a repeat harmless. */
  async signal<Output = AnyOutput>(
    runId: string,
    name: string,
    value: unknown = null,
    options: DecisionOptions & { key?: string } = {},
  ): Promise<Run<Output>> {
    rejectUnknownOptions("signal()", options, [...FOLLOW_KEYS, "by", "key"]);
    const signal = {
      name,
      value: this.#host.secrets.redactValue(acceptJson("The value", value)),
      key: options.key,
      by: options.by,
    };
    return this.#act(runId, options, (journal) => submitSignal(journal, signal));
  }

  /** Aborts the work in flight in the run's whole tree, in whichever process, and withdraws its waits. */
  async cancel<Output = AnyOutput>(
    runId: string,
    options: DecisionOptions & { reason?: string } = {},
  ): Promise<Run<Output>> {
    rejectUnknownOptions("cancel()", options, [...FOLLOW_KEYS, "by", "reason"]);
    const reason = options.reason && acceptMessage(this.#host, options.reason);
    return this.#act(runId, options, (journal) => submitCancel(journal, { reason, by: options.by }));
  }

  /** Cancels every run in the store that is working or waiting, all at once. */
  async cancelAll(options: { reason?: string; by?: string } = {}): Promise<Run[]> {
    const { store } = this.#host;
    const trees = [...(await store.list({ status: "running" })), ...(await store.list({ status: "waiting" }))];
    const unique = new Map(trees.map((tree) => [tree.id, tree]));
    return Promise.all(
      [...unique.values()].map((tree) =>
        this.cancel(tree.id, options).catch((error: unknown) => viewUnreadable(tree, messageOf(error))),
      ),
    );
  }

  /** What `undo` would do, newest first. It changes nothing. */
  async planUndo(runId: string, options: { to?: string } = {}): Promise<Reversal[]> {
    rejectUnknownOptions("planUndo()", options, ["to"]);
    const { tree } = await findRun(this.#host.store, runId);
    return this.#trees.use(tree, (journal) => reversalsFor(this.#host, this.#trees, journal, options.to));
  }

  /**
   * Reverses the effects of a run's tree, newest first, back to and including the call `to`. The run's `undo` has the report.
   * With `plan`, it refuses unless that is still what it would do.
   */
  async undo<Output = AnyOutput>(
    runId: string,
    options: DecisionOptions & { to?: string; plan?: Reversal[] } = {},
  ): Promise<Run<Output>> {
    rejectUnknownOptions("undo()", options, [...FOLLOW_KEYS, "by", "to", "plan"]);
    return this.#act(runId, options, (journal) => submitUndo(this.#host, this.#trees, journal, options));
  }

  /** Picks up every run of this process's agents whose owner died, or whose timer is due, and arms the other timers. */
  async recover(options: FollowOptions = {}): Promise<Run[]> {
    rejectUnknownOptions("recover()", options, FOLLOW_KEYS);
    const isOurs = ({ agent, source }: RunState) =>
      this.#registry.has(agent) && canonical(source ?? {}) === canonical(this.#source ?? {});
    const resume = (tree: string) => this.resume(tree, options);
    return recoverRuns(this.#host, this.#trees, { isOurs, resume, armed: this.#armed });
  }

  /** On Postgres: from now on this process executes the runs of its pools, whichever process started them, until it is closed. */
  async work(options: WorkOptions = {}): Promise<void> {
    rejectUnknownOptions("work()", options, ["pools", "concurrency", "log"]);
    if (options.log) this.#host.store.cluster?.logTo(options.log);
    await this.#trees.work(readWork(options), options.log);
  }

  /** The tools that an agent has now, and what kept any from being listed. `outages` are the warnings that may pass. */
  async tools<Context>(
    agent: Agent<Context> | string,
    options: Pick<RunOptions<Context>, "context" | "principal"> = {},
  ): Promise<{ tools: ToolInfo[]; warnings: string[]; outages: string[] }> {
    const { policy = {} } = this.#registry.get(agent);
    const viewer = {
      context: options.context === undefined ? undefined : acceptJson("The context", options.context),
      principal: options.principal,
    };
    const { catalog, warnings, outages } = await listTools(this.#host, await this.#registry.load(agent), viewer);
    return { tools: describeTools(catalog, policy), warnings, outages: outages.map(({ message }) => message) };
  }

  /** How each tool has done, in every run that this store has held. */
  toolStats(): Promise<ToolStats[]> {
    return toolStats(this.#host.store);
  }

  /**
   * Starts nothing more, gives what is in flight `graceMs` to end and then interrupts it, for `recover` or `resume` to
   * pick up. Then it makes one brief try at the notifications that are due, and closes the toolsets and the store.
   */
  close({ graceMs = 0 }: { graceMs?: number } = {}): Promise<void> {
    return (this.#closing ??= (async () => {
      await Promise.all([this.triggers.stop(), this.#trees.close(graceMs)]);
      const sent = this.notifications.close();
      await this.#host.resources.close();
      await this.#registry.close();
      await sent;
      await this.#host.store.close();
    })());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #start(
    agent: Agent | string,
    options: RunOptions,
    firstInput: (run: string) => Promise<NewEvent>,
  ): Promise<Run> {
    const { idempotencyKey: key, principal } = options ?? {};
    const id = key === undefined ? this.#host.clock.id("run") : runIdOfKey(principal, key);
    const definition = this.#registry.get(agent);
    const started = await startEvent(this.#host, definition, id, options, this.#source);
    const first = await firstInput(id);
    if (key !== undefined)
      started.request = digest([
        { ...started, source: null },
        { ...first, call: null },
      ]);
    this.#trees.forget(id);
    return this.#trees.act(id, options, (journal) => submitStart(journal, started, first));
  }

  async #act<Output>(
    runId: string,
    options: FollowOptions,
    submit: (journal: Journal) => Promise<unknown>,
  ): Promise<Run<Output>> {
    return typed<Output>(await this.#trees.act((await findRun(this.#host.store, runId)).tree, options, submit));
  }

  async #answer<Output>(
    waitId: string,
    answer: Answer,
    options: DecisionOptions & StandingOptions,
  ): Promise<Run<Output>> {
    const { id, tree } = await findInRun(this.#host.store, "wait", waitId);
    return typed<Output>(
      await this.#trees.act(tree, options, (journal) => submitAnswer(this.#host, journal, id, answer, options)),
    );
  }
}

/** An id does not say whose run it is, so the output has the type of whatever the result is assigned to. */
function typed<Output>(run: Run): Run<Output> {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the output has passed its agent's schema
  return run as Run<Output>;
}
