import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type { JournalEvent } from "../core/journal/events.ts";
import { fold } from "../core/journal/fold.ts";
import { requestOf } from "../core/journal/history.ts";
import { emptyState, known, rootOf } from "../core/journal/state.ts";
import type { ModelRequest } from "../core/model.ts";
import type { ChainReport } from "../core/store.ts";
import { plural } from "../core/text.ts";
import { renderRequest } from "../models/providers.ts";
import { otherHomeOf } from "./cluster/home.ts";
import { findRun, treesOf } from "./lookup.ts";
import { isOwed } from "./notifications/debts.ts";
import type { Trees } from "./trees/trees.ts";

export interface SentRequest {
  model: string;
  request: ModelRequest;
  /** The HTTP body, byte for byte. Absent for a model that is not one of the built-in adapters. */
  body?: string;
}

export interface PruneReport {
  removed: string[];
  kept: { id: string; reason: string }[];
}

/** Reads, checks and trims the journal. Where a run's id is optional, leaving it out means every run, oldest first. */
export class Audit {
  readonly #host: Host;
  readonly #trees: Trees;

  /** @internal */
  constructor(host: Host, trees: Trees) {
    this.#host = host;
    this.#trees = trees;
  }

  /** The stored events of the run's whole tree. */
  async events(runId: string): Promise<JournalEvent[]> {
    const { store } = this.#host;
    return store.read((await findRun(store, runId)).tree);
  }

  /** The tree's nth request to a model, from 1, or from -1 for the last. It is rebuilt from the journal alone. */
  async request(runId: string, n = -1): Promise<SentRequest> {
    const events = await this.events(runId);
    const requests = events.filter((event) => event.type === "model.requested");
    const wanted = Number.isInteger(n) && n !== 0 ? requests.at(n > 0 ? n - 1 : n) : undefined;
    if (!wanted)
      throw new FairleadError("usage", `There is no request ${n}: the run made ${plural(requests.length, "request")}.`);
    const state = emptyState();
    for (const event of events.slice(0, wanted.cursor)) fold(state, event);
    const run = known(state.runs, wanted.run);
    const { model } = run;
    const request = requestOf(run, wanted);
    return { model: model?.id ?? "", request, body: model?.settings && (await renderRequest(model.settings, request)) };
  }

  /** Checks hash chains. With `head`, a hash kept from an earlier check must still be in the run's chain. */
  async *verify(runId?: string, options: { head?: string } = {}): AsyncGenerator<ChainReport & { id: string }> {
    rejectUnknownOptions("verify()", options, ["head"]);
    const { store } = this.#host;
    const { head } = options;
    if (head !== undefined && runId === undefined)
      throw new FairleadError("usage", "A head hash belongs to one run: name it.");
    for (const id of await treesOf(store, runId)) {
      const report = await store.verify(id);
      const isRewritten = head !== undefined && !report.damage && !(await store.hashes(id)).includes(head);
      const problem = "the chain does not hold the given head, so it was rewritten or cut short";
      yield { id, ...report, ...(isRewritten && { damage: { cursor: report.events, problem } }) };
    }
  }

  async *export(runId?: string): AsyncGenerator<JournalEvent & { tree: string; hash: string }> {
    const { store } = this.#host;
    for (const tree of await treesOf(store, runId)) {
      const events = await store.read(tree);
      const hashes = await store.hashes(tree);
      for (const event of events) yield { tree, ...event, hash: hashes[event.cursor - 1] ?? "" };
    }
  }

  /**
   * Removes whole trees that have been at rest for so long. One that waits, has work left, is unsettled or owes a
   * notification stays. So does one whose folders on another machine would be left behind, unless `abandonWorkspaces`.
   */
  async prune(options: { olderThanMs: number; dryRun?: boolean; abandonWorkspaces?: boolean }): Promise<PruneReport> {
    rejectUnknownOptions("prune()", options, ["olderThanMs", "dryRun", "abandonWorkspaces"]);
    const { store, clock } = this.#host;
    if (!(options.olderThanMs >= 0)) throw new FairleadError("usage", "prune() needs `olderThanMs`, 0 or more.");
    const updatedBefore = clock.now() - options.olderThanMs + 1;
    const report: PruneReport = { removed: [], kept: [] };
    for (const { id } of await store.list({ updatedBefore })) {
      const reason = await this.#trees.use(id, async ({ state, cursor }) => {
        if (state.inDoubt.size > 0) return "it has an unsettled call";
        if (state.openWaits.size > 0) return "it is waiting";
        if (!rootOf(state).rest || [...state.calls.values()].some(({ outcome }) => !outcome)) return "it has work left";
        if ((await store.subscriptions({ tree: id })).some(isOwed))
          return "it owes a notification, which `fairlead notifications` can resend or drop";
        const facts = state.facts.get("state") ?? [];
        const disk = facts.length > 0 ? await import("../tools/workspace/leftovers.ts") : undefined;
        const home = disk && (await otherHomeOf(this.#host, id));
        if (home !== undefined && !options.abandonWorkspaces && disk?.hasLeftovers(id, facts))
          return `it has a workspace on the machine ${home}. Prune there, or if that is gone for good pass --abandon-workspaces`;
        const isRemoved = state.updatedAt < updatedBefore && (options.dryRun || (await store.remove(id, cursor)));
        if (isRemoved && !options.dryRun && home === undefined) await disk?.removeLeftovers(id, facts);
        return isRemoved ? undefined : "it has just changed";
      });
      if (reason) report.kept.push({ id, reason });
      else report.removed.push(id);
    }
    if (!options.dryRun) await store.deliveries.prune(updatedBefore, "content");
    return report;
  }
}
