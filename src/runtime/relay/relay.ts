import { FairleadError } from "../../core/errors.ts";
import { listTools } from "../../core/gate/offer.ts";
import type { NewEvent, Outcome, Principal, RelayTerms } from "../../core/journal/events.ts";
import type { Journal } from "../../core/journal/journal.ts";
import { rootOf } from "../../core/journal/state.ts";
import type { Run } from "../../core/journal/view.ts";
import { digest, type JsonObject } from "../../core/json.ts";
import { acceptArguments } from "../inputs/accept.ts";
import { derivedRunId, runIdOfKey, startEvent, submitStart } from "../inputs/start.ts";
import type { Internals } from "../internals.ts";
import type { Trees } from "../trees/trees.ts";
import { answersRepeat, asksInVain, callOf, doubtsOf, editsOf, hasAsked, outcomeOf } from "./repeats.ts";
import { type Stay, stayWith } from "./stay.ts";

/** One call of an outside client's. */
export interface RelayedCall {
  agent: string;
  principal: Principal;
  tool: string;
  input: unknown;
  /** The client's own name for the call. With one, only a call under the same name is a repeat, at any time. */
  idempotencyKey?: string;
  /** What tools get as `caller`. */
  caller?: JsonObject;
  workspace?: string;
  /** The client will ask after the call, so an approval executes it. Otherwise it runs only while a client is there. */
  isTask?: boolean;
  /** Its result is for the client's program and not for its model, so the principal does not take its labels. */
  isUnlabelled?: boolean;
}

export interface Relayed {
  run: Run;
  tool: string;
  /** Present once the call is over. */
  outcome?: Outcome;
  /** What ran in the place of what the client sent. */
  edits: { tool: string; input: unknown }[];
  /** The client got an earlier call that was already over, or under way. */
  isRepeat: boolean;
  /** Call it when the outcome has been handed to a client that is still there. */
  delivered(): void;
}

export interface RelayOptions {
  /** For so long after a write ends, a repeat gets its stored result if it was approved, or its reply was lost. */
  repeatWindowMs: number;
  /** A principal's labels lapse after so long without a call. */
  labelIdleMs: number;
}

interface Parts extends Pick<Internals, "host" | "registry" | "source"> {
  trees: Trees;
}

/** Turns outside clients' calls into runs with no model, and tells a repeat from a new call. */
export class Relay {
  readonly #parts: Parts;
  readonly #options: RelayOptions;
  /** The `result.delivered` events that are being stored, by tree. One that fails leaves its reply lost, which is the safe side. */
  readonly #delivering = new Map<string, Promise<unknown>>();

  constructor(parts: Parts, options: RelayOptions) {
    this.#parts = parts;
    this.#options = options;
  }

  async call(call: RelayedCall, stay: Stay): Promise<Relayed> {
    const { host, registry, trees, source } = this.#parts;
    const { agent, principal, idempotencyKey: key, workspace } = call;
    const input = acceptArguments(host, call.input);
    const loaded = await registry.load(agent);
    const { catalog } = await listTools(host, loaded, { principal, workspace });
    const { name: tool = call.tool, tool: definition } = catalog.entries.get(call.tool) ?? {};
    const isRead = definition?.kind === "leaf" && definition.effect === "read";
    const request = digest([principal.id, agent, workspace ?? null, tool, input]).slice(0, 32);

    let id = key === undefined ? undefined : runIdOfKey(principal, key);
    if (id === undefined) {
      const [last] = await host.store.list({ request, limit: 1 });
      if (last) await this.#delivering.get(last.id);
      const repeated = last && (await trees.use(last.id, (journal) => this.#repeat(journal, isRead, stay)));
      if (repeated) return repeated;
      // Two of the same write that arrive together, in any processes, come to the same id.
      id = isRead ? host.clock.id("run") : derivedRunId(request, last?.id ?? null);
    }

    const started = {
      ...(await startEvent(host, registry.get(agent), id, { principal, workspace }, source)),
      request,
      relay: await this.#termsOf(call, isRead),
    };
    const proposed: NewEvent = { type: "call.proposed", run: id, call: host.clock.id("call"), tool, input };
    // Nobody else can have this id, so the run needs no claim and no engine.
    if (isRead && key === undefined && !host.store.cluster)
      return trees.begin(id, [started, proposed], loaded, (journal) => this.#stay(journal, stay, false));
    trees.forget(id);
    return trees.use(id, async (journal) => {
      const isNew = await submitStart(journal, started, proposed);
      return isNew ? this.#stay(journal, stay, false) : this.#rejoin(journal, stay);
    });
  }

  /** Stays with a call that was made before. It is not found unless it is the principal's. */
  follow(runId: string, principal: Principal, stay: Stay): Promise<Relayed> {
    return this.#parts.trees.use(runId, async (journal) => {
      const [root] = journal.state.runs.values();
      if (!root?.relay || root.principal?.id !== principal.id)
        throw new FairleadError("not_found", "You have no call with that id.");
      return this.#stay(journal, stay, false);
    });
  }

  /** Answers the request from the last run that was made of it, or gives nothing if it calls for a new one. */
  async #repeat(journal: Journal, isRead: boolean, stay: Stay): Promise<Relayed | undefined> {
    const { host, trees } = this.#parts;
    const { state, tree } = journal;
    if (isRead && !hasAsked(state)) return undefined;
    if (outcomeOf(state)) {
      const isRetry = answersRepeat(state, host.clock.now() - this.#options.repeatWindowMs);
      return isRetry ? this.#stay(journal, stay, true) : undefined;
    }
    if (await asksInVain(host, trees, state)) {
      const reason = "the earlier call that it asked about did not happen.";
      const cancel: NewEvent = { type: "cancel.requested", run: tree, reason };
      // An approval may have overtaken us.
      if (await journal.submit(() => (rootOf(state).rest?.status === "waiting" ? [cancel] : []))) {
        await trees.untilRested(journal, {});
        return undefined;
      }
    }
    const wasCutOff = (await trees.view(journal)).unsettled.length > 0;
    const relayed = await this.#rejoin(journal, stay);
    return wasCutOff && relayed.outcome?.status === "unknown" ? undefined : relayed;
  }

  /** Has an unfinished call judged again, since the policy, the budget or a standing approval may let it go on now. */
  async #rejoin(journal: Journal, stay: Stay): Promise<Relayed> {
    const isRepeat = outcomeOf(journal.state) !== undefined || (await this.#parts.trees.isLive(journal));
    await journal.submit((state) => {
      const awaitsCaller = [...state.openWaits].some(({ request }) => request.kind === "caller");
      const isStuck = rootOf(state).rest && !outcomeOf(state) && !awaitsCaller;
      return isStuck ? [{ type: "resume.requested", run: journal.tree }] : [];
    });
    return this.#stay(journal, stay, isRepeat);
  }

  async #termsOf({ principal, caller, isTask, isUnlabelled }: RelayedCall, isRead: boolean): Promise<RelayTerms> {
    const { host, trees } = this.#parts;
    const held = await host.store.labels(principal.id);
    const doubts = isRead ? [] : await doubtsOf(host, trees, principal);
    return {
      caller,
      ...(!isTask && { needsCaller: true }),
      ...(held && held.expiresAt > host.clock.now() && { labels: held.labels }),
      ...(!isUnlabelled && { labelIdleMs: this.#options.labelIdleMs }),
      ...(doubts.length > 0 && { doubts }),
    };
  }

  async #stay(journal: Journal, stay: Stay, isRepeat: boolean): Promise<Relayed> {
    const { host, trees } = this.#parts;
    const { state, tree } = journal;
    const run = await stayWith(host, trees, journal, stay);
    const outcome = run.status === "running" && !state.undo ? undefined : outcomeOf(state);
    const delivered = () => {
      // A plain read is simply made again, so nothing hangs on whether its reply arrived.
      if (!outcome || (state.effects.length === 0 && !hasAsked(state))) return;
      const event: NewEvent = { type: "result.delivered", run: tree };
      const stored = journal.submit(() => (rootOf(state).relay?.isDelivered ? [] : [event])).catch(() => {});
      this.#delivering.set(
        tree,
        stored.then(() => this.#delivering.delete(tree)),
      );
    };
    return { run, tool: callOf(state).tool, outcome, edits: editsOf(state), isRepeat, delivered };
  }
}
