import type {
  ApiKey,
  HeldLabels,
  Mark,
  Session,
  SpendQuery,
  SpendRow,
  StandingApproval,
  Streak,
  Subject,
  Subscription,
  SubscriptionQuery,
  Tally,
} from "../../core/records.ts";
import { labelsAfter, SPEND_AMOUNTS } from "../indexing.ts";

/** The records that span runs, for a store that is held in memory. */
export class MemoryRecords {
  readonly #approvals = new Map<string, StandingApproval>();
  readonly #streaks = new Map<string, Streak>();
  readonly #tallies = new Map<string, Tally>();
  readonly #spend = new Map<string, SpendRow>();
  readonly #labels = new Map<string, HeldLabels>();
  readonly #keys = new Map<string, { key: ApiKey; hash?: string }>();
  readonly #sessions = new Map<string, Session>();
  readonly #subscriptions = new Map<string, Subscription>();

  apply(given: Mark): void {
    const mark = structuredClone(given);
    switch (mark.type) {
      case "counted":
        for (const counter of mark.counters) {
          const key = `${counter} ${mark.tool}`;
          this.#tallies.set(key, { tool: mark.tool, counter, count: (this.#tallies.get(key)?.count ?? 0) + 1 });
        }
        return;
      case "spent": {
        const { row } = mark;
        const key = JSON.stringify([row.day, row.agent, row.model, row.principal]);
        for (const name of SPEND_AMOUNTS) row[name] += this.#spend.get(key)?.[name] ?? 0;
        this.#spend.set(key, row);
        return;
      }
      case "granted":
        this.#approvals.set(mark.approval.id, mark.approval);
        return;
      case "extended": {
        const { length = 0 } = this.#streaks.get(mark.streak.id) ?? {};
        this.#streaks.set(mark.streak.id, { ...mark.streak, length: length + 1 });
        return;
      }
      case "broken":
        drop(this.#streaks, ({ tool }) => tool === mark.tool);
        if (mark.lapses) drop(this.#approvals, ({ tool, isEarned = false }) => tool === mark.tool && isEarned);
        return;
      case "subscribed":
        this.putSubscription(mark.subscription);
        return;
      case "labelled":
        this.#labels.set(mark.principal, labelsAfter(this.#labels.get(mark.principal), mark));
        return;
      case "defined": {
        const { tool, agent, principal, definition } = mark.subject;
        const isOutdated = (each: Subject) =>
          each.tool === tool && each.agent === agent && each.principal === principal && each.definition !== definition;
        drop(this.#approvals, isOutdated);
        drop(this.#streaks, isOutdated);
      }
    }
  }

  approvals(query?: { tool: string; run: string }): StandingApproval[] {
    const fits = ({ tool, run }: StandingApproval) =>
      !query || (tool === query.tool && (run ?? query.run) === query.run);
    return structuredClone([...this.#approvals.values()].filter(fits));
  }

  revoke(id: string): boolean {
    return this.#approvals.delete(id);
  }

  forgetRun(id: string): void {
    drop(this.#approvals, ({ run }) => run === id);
    drop(this.#subscriptions, ({ tree }) => tree === id);
  }

  streaks(least: number): Streak[] {
    const long = [...this.#streaks.values()].filter(({ length }) => length >= least);
    return structuredClone(long.toSorted((a, b) => (a.id < b.id ? -1 : 1)));
  }

  redeem({ id, length }: Streak, approval: StandingApproval): boolean {
    const stands = (this.#streaks.get(id)?.length ?? 0) >= length && this.#streaks.delete(id);
    if (stands) this.apply({ type: "granted", approval });
    return stands;
  }

  spend({ from, to, principal }: SpendQuery): SpendRow[] {
    const fits = (row: SpendRow) => row.day >= from && row.day <= to && row.principal === (principal ?? row.principal);
    return structuredClone([...this.#spend.values()].filter(fits).toSorted((a, b) => a.day.localeCompare(b.day)));
  }

  labels(principal: string): HeldLabels | undefined {
    return structuredClone(this.#labels.get(principal));
  }

  putKey(key: ApiKey, hash = this.#keys.get(key.id)?.hash): void {
    if (hash !== undefined) this.#keys.set(key.id, { key: structuredClone(key), hash });
  }

  keys(hash?: string): ApiKey[] {
    return [...this.#keys.values()].flatMap((row) => (row.hash === (hash ?? row.hash) ? structuredClone(row.key) : []));
  }

  putSession(hash: string, session: Session): void {
    drop(this.#sessions, ({ expiresAt }) => expiresAt < session.createdAt);
    this.#sessions.set(hash, structuredClone(session));
  }

  session(hash: string): Session | undefined {
    return structuredClone(this.#sessions.get(hash));
  }

  sessions(): (Session & { hash: string })[] {
    return [...this.#sessions].map(([hash, session]) => ({ ...structuredClone(session), hash }));
  }

  takeSession(hash: string): Session | undefined {
    const session = this.#sessions.get(hash);
    this.#sessions.delete(hash);
    return session;
  }

  putSubscription(subscription: Subscription, replaces?: string): boolean {
    const key = `${subscription.tree} ${subscription.id}`;
    if (this.#subscriptions.get(key)?.revision !== replaces) return false;
    this.#subscriptions.set(key, JSON.parse(JSON.stringify(subscription)));
    return true;
  }

  subscriptions(query: SubscriptionQuery, cursorOf: (tree: string) => number): Subscription[] {
    const all = structuredClone([...this.#subscriptions.values()]);
    if ("tree" in query)
      return all.filter(({ tree }) => tree === query.tree).toSorted((a, b) => (a.id < b.id ? -1 : 1));
    if ("kindPrefix" in query)
      return all.filter(
        (each) => each.kind.startsWith(query.kindPrefix) && (each.dueAt !== undefined || each.failures > 0),
      );
    return all
      .filter(({ kind, dueAt = Infinity }) => kind === query.kind && dueAt <= query.dueBy)
      .filter(({ tree, cursor }) => cursor < cursorOf(tree))
      .toSorted((a, b) => (a.dueAt ?? 0) - (b.dueAt ?? 0))
      .slice(0, query.limit);
  }

  removeSubscription(tree: string, id: string): void {
    this.#subscriptions.delete(`${tree} ${id}`);
  }

  tallies(tool?: string): Tally[] {
    return structuredClone([...this.#tallies.values()].filter((tally) => tally.tool === (tool ?? tally.tool)));
  }
}

function drop<Row>(rows: Map<string, Row>, test: (row: Row) => boolean): void {
  for (const [id, row] of rows) if (test(row)) rows.delete(id);
}
