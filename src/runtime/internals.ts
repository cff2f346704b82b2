import { listTools, type Offer } from "../core/gate/offer.ts";
import type { Host } from "../core/host.ts";
import type { Principal, Source } from "../core/journal/events.ts";
import type { Journal } from "../core/journal/journal.ts";
import type { TreeState } from "../core/journal/state.ts";
import type { Run } from "../core/journal/view.ts";
import type { Registry } from "./agents/registry.ts";
import { Inbox } from "./inbox.ts";
import { runIdOfKey } from "./inputs/start.ts";
import type { Principals } from "./policy/principals.ts";
import { Relay, type RelayOptions } from "./relay/relay.ts";
import { type BudgetLine, budgetLines } from "./trees/budget-lines.ts";
import type { Observer } from "./trees/open-trees.ts";
import { type Watcher, watchTree } from "./trees/streams.ts";
import type { FollowOptions, Trees } from "./trees/trees.ts";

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

export function internalsOf({
  host,
  registry,
  principals,
  source,
  trees,
}: Pick<Internals, "host" | "registry" | "principals" | "source"> & { trees: Trees }): Internals {
  return {
    host,
    registry,
    principals,
    inbox: new Inbox(host.store, trees),
    source,
    act: (tree, options, submit) => {
      trees.forget(tree);
      return trees.act(tree, options, submit);
    },
    read: (tree, look) => trees.use(tree, async ({ state }) => look(state)),
    budget: (tree) => trees.use(tree, async (journal) => budgetLines(host, journal.state, await trees.isLive(journal))),
    observe: (observer) => trees.observe(observer),
    watch: (tree, watcher) => watchTree(host, trees, tree, watcher),
    hasStarted: async (principal, key) => (await host.store.find(runIdOfKey(principal, key))).length > 0,
    relay: (options) => new Relay({ host, registry, trees, source }, options),
    catalog: async (agent, principal, how) => listTools(host, await registry.load(agent), { principal }, how),
  };
}
