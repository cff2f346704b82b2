import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import { Queue } from "../../core/queue.ts";
import type { Resource, ToolContext } from "../../core/tool-context.ts";
import { type FileLock, tryLock } from "../file-lock.ts";
import type { Shadow } from "./shadow.ts";

const TRIES = 20;
const PAUSE_MS = 50;
/** How long an aborted call has to end and take its last checkpoint. */
const GRACE_MS = 5000;

/** One resource key for each lock, whichever agent of a tree asks for it. */
const keys = new Map<string, { holders: number }>();

/** A folder's lock, as a tree holds it. */
class Lock implements Resource {
  readonly #file: FileLock;
  readonly #onClose: () => void;
  readonly queue = new Queue();

  constructor(file: FileLock, onClose: () => void) {
    this.#file = file;
    this.#onClose = onClose;
  }

  async close(): Promise<void> {
    const patience = new AbortController();
    await Promise.race([this.queue.drained(), sleep(GRACE_MS, undefined, { signal: patience.signal })]);
    patience.abort();
    this.#file.close();
    this.#onClose();
  }
}

/** The tree keeps the lock until it rests. Within the tree, calls take turns. */
export async function exclusively<T>(
  shadow: Shadow,
  root: string,
  context: ToolContext,
  work: () => Promise<T>,
): Promise<T> {
  const path = shadow.fileFor(root, "lock");
  const key = keys.get(path) ?? { holders: 0 };
  keys.set(path, key);
  const lock = await context.resource(key, async () => {
    const leave = () => {
      if (--key.holders === 0) keys.delete(path);
    };
    key.holders++;
    try {
      shadow.create();
      return new Lock(await acquire(path, root, context), leave);
    } catch (error) {
      leave();
      throw error;
    }
  });
  return lock.queue.run(() => {
    context.signal.throwIfAborted();
    return work();
  });
}

async function acquire(path: string, root: string, { workspace }: ToolContext): Promise<FileLock> {
  for (let tries = 0; tries < TRIES; tries++) {
    const lock = await tryLock(path);
    if (lock) return lock;
    await sleep(PAUSE_MS);
  }
  const or = workspace === undefined ? ", or give this run a copy of its own with `--worktree`" : "";
  throw new ToolError(`Another run is changing ${root}. Wait until it rests${or}.`, { kind: "transient" });
}
