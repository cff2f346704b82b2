import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** `content` sums the lengths of the files. `allocated` is what `du` counts: whole blocks, and folders too. */
export function bytesIn(folder: string): { content: number; allocated: number } {
  const total = { content: 0, allocated: 0 };
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const stats = lstatSync(join(entry.parentPath, entry.name), { throwIfNoEntry: false });
    if (stats?.isFile()) total.content += stats.size;
    total.allocated += (stats?.blocks ?? 0) * 512;
  }
  return total;
}
