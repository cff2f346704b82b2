import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { policyCall } from "../../core/gate/admission.ts";
import { agentOf } from "../../core/gate/agent-of.ts";
import type { Entry } from "../../core/gate/catalog.ts";
import { guardsOn, judge, termsOn, withPrincipal } from "../../core/gate/judgement.ts";
import { listTools } from "../../core/gate/offer.ts";
import { validate } from "../../core/gate/validation.ts";
import type { Host } from "../../core/host.ts";
import type { JournalEvent, Principal, StampedEvent } from "../../core/journal/events.ts";
import { fold } from "../../core/journal/fold.ts";
import { type CallState, emptyState, known, lineage, rootOf, type TreeState } from "../../core/journal/state.ts";
import type { CallSummary } from "../../core/journal/view.ts";
import { isJsonObject } from "../../core/json.ts";
import type { Label } from "../../core/labels.ts";
import type { Classifier, Terms, Verdict } from "../../core/policy.ts";
import { suggest } from "../../core/text.ts";
import type { Effect } from "../../core/tool.ts";
import { modePolicy, PROPOSE_PLAN } from "../../policies/modes.ts";
import { acceptArguments, acceptJson } from "../inputs/accept.ts";
import { treesOf } from "../lookup.ts";
import { type ClassifierReport, reportOnScores } from "./classifier-report.ts";

/** `score` means that it is for the classifier to say. */
export interface Decision extends Terms {
  action: Verdict["action"] | "score";
  reason: string;
  effect: Effect | "none";
  destinations: readonly string[];
}

export interface ReplayedCall extends CallSummary {
  runId: string;
  was: Verdict["action"];
  /** Absent, with a `problem`, if the call cannot be judged now. */
  now?: Decision;
  problem?: string;
}

interface CheckOptions {
  context?: unknown;
  principal?: Principal;
  /** As if the run had read such data. */
  labels?: readonly Label["kind"][];
}

/** These belong to a run, and are not among its agent's tools afterwards. */
const PASSING_TOOLS = ["read_result", PROPOSE_PLAN];

/** Tries the policy on calls without making them. Nothing runs or is recorded, and no model is asked. */
export class PolicyTrials {
  readonly #host: Host;

  /** @internal */
  constructor(host: Host) {
    this.#host = host;
  }

  /** What the gate would do with this as the first call of a run. */
  async check(agent: string | { name: string }, tool: string, input: unknown = {}, options: CheckOptions = {}) {
    rejectUnknownOptions("check()", options, ["context", "principal", "labels"]);
    const { name } = await this.#host.loadAgent(agent);
    const { principal, labels = [] } = options;
    const context = options.context === undefined ? undefined : acceptJson("The context", options.context);
    const state = emptyState();
    const where = { run: "run_check", at: this.#host.clock.now() };
    fold(state, { ...where, type: "run.started", agent: name, principal, context });
    known(state.runs, where.run).labels = labels.map((kind) => ({ kind, source: "some_tool" }));
    fold(state, {
      ...where,
      type: "call.proposed",
      call: "call_check",
      tool,
      input: acceptArguments(this.#host, input),
    });
    const call = known(state.calls, "call_check");
    const { tool: checked } = await this.#entryOf(call);
    // Nothing is inspected in a trial, so the input may say what the call is on.
    const on = checked.kind === "leaf" && checked.inspect && isJsonObject(call.input) ? call.input.on : undefined;
    if (isJsonObject(on)) call.sighting = { on };
    return this.#judge(state, call, { heedsGrants: true });
  }

  /**
   * Each call of one past run, or of all, with what was decided and what would be now. Standing approvals are left aside,
   * and a recorded score is held to the current thresholds.
   */
  async *replay(runId?: string): AsyncGenerator<ReplayedCall> {
    for await (const events of this.#journals(runId)) {
      const state = emptyState();
      const seen = new Set<string>();
      for (const event of events) {
        const [id = "", was] = firstDecision(event);
        const call = state.calls.get(id);
        if (call && was && !seen.has(id) && !call.duty && !call.undoes && !PASSING_TOOLS.includes(call.tool)) {
          seen.add(id);
          const found = await this.#judge(state, call, { heedsGrants: false }).then(
            (now) => ({ now }),
            (error: unknown) => (error instanceof FairleadError ? { problem: error.message } : Promise.reject(error)),
          );
          yield { runId: call.run.id, id, tool: call.tool, input: call.input, was, ...found };
        }
        fold(state, event);
      }
    }
  }

  /** The classifier's scores beside what people decided. */
  report(): Promise<ClassifierReport> {
    return reportOnScores(this.#journals());
  }

  async *#journals(runId?: string): AsyncGenerator<JournalEvent[]> {
    const { store } = this.#host;
    for (const tree of await treesOf(store, runId)) yield await store.read(tree);
  }

  async #judge(state: TreeState, call: CallState, { heedsGrants }: { heedsGrants: boolean }): Promise<Decision> {
    const { secrets } = this.#host;
    const entry = await this.#entryOf(call);
    const checked = await validate(call, entry, secrets);
    if (checked.problem !== undefined)
      throw new FairleadError("usage", secrets.redact(`Invalid arguments for \`${entry.name}\`: ${checked.problem}.`));
    const agents = await Promise.all(lineage(call.run).map((run) => agentOf(this.#host, run)));
    // A mode that a flag gave the run is no part of the policy on trial.
    const { agent, source: { mode } = {} } = rootOf(state);
    const authorities = agents.map(({ policies }) => [
      ...(mode ? [modePolicy(mode, agent)] : []),
      ...(heedsGrants ? policies : policies.map((policy) => ({ ...policy, grant: undefined }))),
    ]);
    const the = {
      call: policyCall({ state }, checked.value),
      authorities: withPrincipal(this.#host, call, authorities),
    };
    const verdict = await judge(checked.value, {
      ...the,
      guards: guardsOn(checked.value, the, state, secrets),
      scoreOf: (classifier) => ({ key: "", score: recordedScore(call, classifier) }),
    });
    const { effect, destinations } = the.call;
    if ("classifier" in verdict)
      return { action: "score", reason: "No rule settles it, so the classifier would.", effect, destinations };
    const terms = verdict.action === "ask" ? await termsOn(the) : {};
    return { action: verdict.action, reason: secrets.redact(verdict.reason), effect, destinations, ...terms };
  }

  async #entryOf({ run, tool }: CallState): Promise<Entry> {
    const { context, principal } = run;
    const { catalog, outages } = await listTools(this.#host, await agentOf(this.#host, run), {
      context,
      principal,
    });
    const entry = catalog.entries.get(tool);
    if (entry) return entry;
    const names = catalog.summaries.map(({ name }) => name);
    throw new FairleadError(
      "usage",
      [`No tool named \`${tool}\`.${suggest(tool, names)}`, ...outages.map(({ message }) => message)].join(" "),
    );
  }
}

/** The call that an event shows to have been decided, and how. One that a standing approval let run would have asked. */
function firstDecision(event: StampedEvent): [call?: string, was?: Verdict["action"]] {
  if (event.type === "call.started") return [event.call, "allow"];
  if (event.type === "call.granted") return [event.call, "ask"];
  if (event.type === "wait.opened" && event.request.kind === "approval") return [event.call, "ask"];
  return event.type === "call.finished" && event.outcome.status === "denied" ? [event.call, "deny"] : [];
}

function recordedScore({ scores }: CallState, classifier: Classifier): Verdict | undefined {
  const score = [...(scores?.values() ?? [])].at(-1);
  return score?.risk === undefined ? score : { action: classifier.actionAt(score.risk), reason: score.reason };
}
