import { BoundedMap } from "../../core/bounded-map.ts";
import type { Principal } from "../../core/journal/events.ts";
import { digest } from "../../core/json.ts";
import type { Store, TreeSummary } from "../../core/store.ts";
import { derivedRunId } from "../../runtime/inputs/start.ts";
import { Conversation, type State, type TaskRecord } from "./conversation.ts";

/** Tasks and contexts belong to one principal at one agent. */
export interface Caller {
  principal: Principal;
  agent: string;
}

export interface Found {
  conversation: Conversation;
  task: TaskRecord;
}

export interface TaskLine {
  id: string;
  contextId: string;
  state: State;
  at: number;
}

const KEPT_CONVERSATIONS = 64;
const KEPT_LINES = 20_000;

/** The `request` of every run that a caller starts, by which the store finds them. */
export function markOf({ principal, agent }: Caller): string {
  return digest(["a2a", principal.id, agent]);
}

/** No caller can name another's run, whatever context id it picks. */
export function treeOf(caller: Caller, contextId: string): string {
  return derivedRunId(markOf(caller), contextId);
}

/** Reads conversations from the store. What it keeps is only a cache, which is brought up to date on each use. */
export class Conversations {
  readonly #store: Store;
  readonly #kept = new BoundedMap<string, Conversation>(KEPT_CONVERSATIONS);
  readonly #lines = new BoundedMap<string, TaskLine[]>(KEPT_LINES);

  constructor(store: Store) {
    this.#store = store;
  }

  /** It is empty if there is no such run, or if the run is not that of a `caller` who is given. */
  async read(tree: string, caller?: Caller): Promise<Conversation> {
    const [first] = await this.#store.read(tree, 0, 1);
    if (first?.type !== "run.started" || (caller && first.request !== markOf(caller))) return new Conversation(tree);
    // An id comes again once its run has been pruned.
    const key = `${tree} ${first.at}`;
    const conversation = this.#kept.get(key) ?? this.#kept.set(key, new Conversation(tree));
    for (const event of await this.#store.read(tree, conversation.cursor)) conversation.apply(event);
    return conversation;
  }

  async find(taskId: string, caller?: Caller): Promise<Found | undefined> {
    const conversation = await this.read(taskId.replace(/\.\d+$/, ""), caller);
    const task = conversation.tasks.find(({ id }) => id === taskId);
    return task && { conversation, task };
  }

  /** A caller's tasks, in any order. */
  async list(caller: Caller, contextId?: string): Promise<TaskLine[]> {
    if (contextId !== undefined) return linesOf(await this.read(treeOf(caller, contextId), caller));
    const lines: TaskLine[] = [];
    for (const summary of await this.#store.list({ request: markOf(caller) }))
      lines.push(...(await this.#linesAt(summary)));
    return lines;
  }

  async #linesAt({ id, createdAt, cursor }: TreeSummary): Promise<TaskLine[]> {
    const key = `${id} ${createdAt} ${cursor}`;
    return this.#lines.get(key) ?? this.#lines.set(key, linesOf(await this.read(id)));
  }
}

function linesOf({ tasks, contextId }: Conversation): TaskLine[] {
  return tasks.map(({ id, status: { state, at } }) => ({ id, contextId, state, at }));
}
