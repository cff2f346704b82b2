import { lstat } from "node:fs/promises";
import { messageOf } from "../../../core/errors.ts";
import type { Boundary } from "../../../sandbox/boundary.ts";
import { ifMissing } from "../../../sandbox/paths.ts";
import { fromRaw, onDisk } from "../raw-path.ts";
import { inRestoreOrder, restore } from "../restore.ts";
import type { Delta, Shadow } from "../shadow.ts";
import type { Conflict } from "./three-way.ts";

/** Makes all of the steps, or takes back those that it made and says what stopped it. Safe to repeat after a crash. */
export function applySteps(shadow: Shadow, boundary: Boundary, steps: readonly Delta[]): Promise<Conflict[]> {
  const versions = steps.flatMap(({ from, to }) => [from ?? [], to ?? []].flat());
  return shadow.withContents(versions, async (read) => {
    /** `restore` takes a file from `to` to `from`. */
    async function restoreAll(deltas: readonly Delta[]): Promise<Conflict[]> {
      const conflicts: Conflict[] = [];
      for (const delta of inRestoreOrder(deltas)) {
        const reason = await restoreOne(delta).catch((error: unknown) => `It cannot be written: ${messageOf(error)}.`);
        if (reason !== undefined) conflicts.push({ path: fromRaw(delta.path), reason });
      }
      return conflicts;
    }

    async function restoreOne(delta: Delta): Promise<string | undefined> {
      // An earlier attempt deleted the file, and put a folder in its place.
      if (!delta.from && (await lstat(onDisk(boundary.root, delta.path)).catch(ifMissing))?.isDirectory())
        return undefined;
      return (await restore(shadow, read, boundary, delta)) && "It was changed while the merge was under way.";
    }

    const conflicts = await restoreAll(steps.map(({ path, from, to }) => ({ path, from: to, to: from })));
    if (conflicts.length > 0) await restoreAll(steps);
    return conflicts;
  });
}
