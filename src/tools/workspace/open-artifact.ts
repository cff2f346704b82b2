import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, ToolError } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/journal/events.ts";
import { accessTo } from "../../sandbox/boundary.ts";
import { ifMissing } from "../../sandbox/paths.ts";
import { atEntry } from "../files/disk.ts";
import { factsOutsideCopies } from "./children/record.ts";

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = constants;

/**
 * Opens a file that a tree's events record as an artifact, as it is now. The caller closes it. Gives nothing for any
 * other path, or if the file is gone, or if a link or anything but a file has taken its place or that of a folder above.
 */
export async function openArtifact(
  events: readonly JournalEvent[],
  path: string,
): Promise<{ file: FileHandle; bytes: number } | undefined> {
  const facts = factsOutsideCopies(events);
  const made = facts.findLast((fact) => fact.type === "artifact" && fact.path === path);
  const checkpoint = facts.findLast(({ call, type }) => call === made?.call && type === "checkpoint");
  if (checkpoint?.type !== "checkpoint") return undefined;
  const { root } = checkpoint;
  if (accessTo({ root, hidden: [], readOnly: [] }, join(root, path)) === "none") return undefined;

  const file = await atEntry(join(root, path), (entry) => open(entry, O_RDONLY | O_NOFOLLOW | O_NONBLOCK)).catch(
    (error: unknown) =>
      error instanceof ToolError || ["ELOOP", "EACCES", "ENXIO"].includes(String(codeOf(error)))
        ? undefined
        : ifMissing(error),
  );
  const stats = await file?.stat();
  if (file && stats?.isFile()) return { file, bytes: stats.size };
  await file?.close();
  return undefined;
}
