import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { ToolError } from "../../core/errors.ts";
import type { Fact } from "../../core/journal/facts.ts";
import type { CallContext, Resource, ToolContext } from "../../core/tool-context.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { realOf } from "../../sandbox/paths.ts";
import { ShadowFolder } from "./shadow-folder.ts";

/** The store ties a tree to its machine at any state whose key starts with `workspace`: see stores/indexing.ts. */
const KEY = "workspace.used";

/** A folder as a tree first found it. */
type Use = { machine: string; root: string; identity: string; isEmpty: boolean };

/** The uses that a tree is recording. A call that comes second must also wait until that is durable. */
class Recordings extends Map<string, Promise<void>> implements Resource {
  async close(): Promise<void> {}
}

/** Where machines share the store, ties the tree to this one before it uses a folder. Elsewhere it records nothing. */
export async function tieTo(folder: string, stateDir: string, context: ToolContext): Promise<void> {
  const { machine } = context;
  if (machine === undefined) return;
  const root = realOf(folder);
  const isOnRecord = () => usesIn(context).some((use) => use.root === root);
  const recordings = await context.resource(Recordings, async () => new Recordings());
  if (!isOnRecord()) {
    const value: Use = { machine, root, identity: identityOf(root), isEmpty: isEmpty(root, stateDir) };
    recordings.set(root, context.record({ type: "state", key: KEY, value }));
  }
  await recordings.get(root);
  if (!isOnRecord()) throw new ToolError("The run is no longer at work in this process.", { kind: "transient" });
}

/** The engine keeps a tree at home. This is for one that came here by some other way. */
export function checkAtHome(context: ToolContext): void {
  const [first] = usesIn(context);
  if (!first || first.machine === (context.machine ?? first.machine)) return;
  const message = `The run's workspace is on the machine ${first.machine}, and this is ${context.machine}. Resume the run there.`;
  throw new ToolError(message, { kind: "fatal" });
}

/** Throws if a folder that held something of the tree's is gone, or if a new and empty one has taken its place. */
export function checkNotLost(folder: string, stateDir: string, context: CallContext): void {
  const root = realOf(folder);
  const use = usesIn(context).find((each) => each.root === root);
  const hasWorked = context.facts("checkpoint").some((checkpoint) => checkpoint.root === root);
  if (!hasWorked && (!use || use.isEmpty)) return;
  const stats = statSync(root, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) throw lost(root, "is gone");
  const isAnother = use ? use.identity !== identityOf(root) : stats.birthtimeMs > lastCheckpointAt(root, stateDir);
  if (isAnother && isEmpty(root, stateDir)) throw lost(root, "is now a new, empty folder");
}

export function lost(root: string, how: string): ToolError {
  const message = `The run's workspace is lost: it worked in ${root}, which ${how}. Restore that and resume the run, or start a new run.`;
  return new ToolError(message, { kind: "fatal" });
}

function usesIn({ facts }: CallContext): Use[] {
  const valueOf = (fact: Fact) => (fact.type === "state" && fact.key === KEY ? [fact.value] : []);
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only `tieTo` records this key
  return facts("state").flatMap(valueOf) as Use[];
}

/** A new folder often gets the inode of the one before it. */
function identityOf(root: string): string {
  const stats = statSync(root, { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

function lastCheckpointAt(root: string, stateDir: string): number {
  return statSync(new ShadowFolder(realOf(stateDir)).fileFor(root, "index"), { throwIfNoEntry: false })?.ctimeMs ?? 0;
}

/** Of all but what we, or a new disk, put there. */
function isEmpty(root: string, stateDir: string): boolean {
  if (!statSync(root, { throwIfNoEntry: false })?.isDirectory()) return true;
  return readdirSync(root).every((name) => name === "lost+found" || isWithin(join(root, name), realOf(stateDir)));
}
