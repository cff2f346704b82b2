import type { Stats } from "node:fs";
import { lstat, readlink, realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { ToolError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { accessTo, type Boundary, isWithin } from "../../sandbox/boundary.ts";
import { ifMissing } from "../../sandbox/paths.ts";

const MAX_LINKS = 40;

/** A path that the agent may use. */
export interface Place {
  /** Absolute, with no link in any folder. */
  real: string;
  /** Relative to the root. */
  name: string;
  /** Absent if nothing is there. */
  stats: Stats | undefined;
}

/** Follows every link, dangling ones too, and judges where the path ends. `unlink` leaves a last link unfollowed. */
export async function locate(boundary: Boundary, given: string, use: "read" | "write" | "unlink"): Promise<Place> {
  if (given.includes("\0")) throw new ToolError("A path cannot hold a NUL character.", { kind: "input" });
  const path = resolve(boundary.root, given);
  const real = use === "unlink" ? join(await follow(dirname(path)), basename(path)) : await follow(path);
  // A protected name stays protected when it is a link to an ordinary file.
  if (isWithin(boundary.root, path)) demand(boundary, path, given, use !== "read");
  demand(boundary, real, given, use !== "read");
  return { real, name: relative(boundary.root, real) || ".", stats: await lstat(real).catch(ifMissing) };
}

export function demand(boundary: Boundary, path: string, name: string, toChange: boolean): void {
  const access = accessTo(boundary, path);
  if (access === "write" || (access === "read" && !toChange)) return;
  const why = !isWithin(boundary.root, path)
    ? `leads outside the workspace. Use a path under ${boundary.root}`
    : access === "none"
      ? "is hidden from the agent, since it may hold credentials or the journal. Ask the user for what you need"
      : "is read-only, since it sets the agent's limits or is run outside the sandbox. Ask the user to change it";
  throw new ToolError(`${name} ${why}.`, { kind: "permission" });
}

async function follow(path: string, links = 0): Promise<string> {
  if (links > MAX_LINKS) throw new ToolError(`${basename(path)} is a loop of links.`);
  const real = await realpath(path).catch(ifMissing);
  if (real !== undefined) return real;
  const folder = await follow(dirname(path), links);
  const here = join(folder, basename(path));
  const target = await readlink(here).catch(() => {});
  return target === undefined ? here : follow(isAbsolute(target) ? target : `${folder}/${target}`, links + 1);
}

export function existing({ name, stats }: Place): Stats {
  if (!stats) throw new ToolError(`${name} does not exist. Use glob or list_files to find the right path.`);
  return stats;
}

/** For `catch`: a refusal by the system is a definite one, and its own message would name an internal path. */
export function explainFileError(error: unknown): never {
  const known = isRecord(error) && typeof error.errno === "number" && getSystemErrorMap().get(error.errno);
  if (!known) throw error;
  const kind = ["EACCES", "EPERM", "EROFS"].includes(known[0]) ? "permission" : "logic";
  throw new ToolError(`The file system refused: ${known[1]} (${known[0]}). Check the path and its folders.`, { kind });
}
