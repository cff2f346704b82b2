import type { Offer } from "../core/gate/offer.ts";
import type { Host } from "../core/host.ts";
import type { JournalEvent, Principal, Source } from "../core/journal/events.ts";
import type { Journal } from "../core/journal/journal.ts";
import type { TreeState } from "../core/journal/state.ts";
import type { Run } from "../core/journal/view.ts";
import type { Registry } from "./agents/registry.ts";
import type { Inbox } from "./inbox.ts";
import type { Principals } from "./policy/principals.ts";
import type { Relay, RelayOptions } from "./relay/relay.ts";
import type { FollowOptions } from "./trees.ts";
import type { BudgetLine } from "./trees/budget-lines.ts";
import type { Watcher } from "./trees/streams.ts";

/** The state has folded the event, and perhaps some later ones. */
export type Observer = (event: JournalEvent, state: TreeState) => void;

/** What the server needs of a runtime, beyond what its users get. */
export interface Internals {
  host: Host;
  registry: Registry;
  principals: Principals;
  inbox: Inbox;
  source: Source | undefined;
  /** Appends inputs by `submit`, or starts the tree with them, and has it advanced. */
  act(tree: string, options: FollowOptions, submit: (journal: Journal) => Promise<unknown>): Promise<Run>;
  /** Looks at a tree's fold, which must not be changed. */
  read<T>(tree: string, look: (state: TreeState) => T): Promise<T>;
  budget(tree: string): Promise<BudgetLine[]>;
  /** Calls back with each event that this process stores, until the returned function is called. */
  observe(observer: Observer): () => void;
  /** Gives a tree's events after a cursor, for as long as some process works on it, or until the signal aborts. */
  watch(tree: string, watcher: Watcher): Promise<Run>;
  /** Whether the principal's idempotency key stands for a run. */
  hasStarted(principal: Principal, idempotencyKey: string): Promise<boolean>;
  relay(options: RelayOptions): Relay;
  /** The tools that an agent has now for a principal. */
  catalog(agent: string, principal: Principal | undefined, how?: { isProbe: boolean }): Promise<Offer>;
}
