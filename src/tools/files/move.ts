import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { ToolError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { type Boundary, isWithin } from "../../sandbox/boundary.ts";
import type { Change } from "./change.ts";
import { atEntry, readWhole, withParents } from "./disk.ts";
import { demand, existing, locate, type Place } from "./locate.ts";
import { unifiedDiff } from "./patch.ts";
import type { DELETE, InputOf, MOVE } from "./schemas.ts";
import { walk } from "./walk.ts";

const MAX_PREVIEW_BYTES = 200_000;
const MAX_PREVIEW_NAMES = 100;

export async function planMove(boundary: Boundary, input: InputOf<typeof MOVE>): Promise<Change> {
  const from = await locate(boundary, input.from, "unlink");
  const to = await locate(boundary, input.to, "unlink");
  const inside = await contentsOf(boundary, from);
  if (isWithin(from.real, to.real))
    throw new ToolError(`${from.name} cannot be moved into itself. Choose another path.`);
  if (to.stats?.isDirectory()) throw new ToolError(`${to.name} is a folder. Give the whole new path as \`to\`.`);
  if (to.stats && !input.overwrite) throw new ToolError(`${to.name} exists. Set \`overwrite\` to replace it.`);
  for (const path of inside) demand(boundary, join(to.real, path), join(to.name, path), true);
  refuseAbove(boundary, to);
  return {
    places: [from, to],
    preview: async () => `rename from ${from.name}\nrename to ${to.name}\n${to.stats ? await removal(to) : ""}`,
    async apply() {
      await withParents(to.real, () =>
        atEntry(from.real, (source) => atEntry(to.real, (path) => rename(source, path))),
      );
      return `Moved ${from.name} to ${to.name}.`;
    },
  };
}

export async function planDelete(boundary: Boundary, { path, recursive }: InputOf<typeof DELETE>): Promise<Change> {
  const place = await locate(boundary, path, "unlink");
  const inside = await contentsOf(boundary, place);
  if (inside.length > 0 && !recursive) {
    throw new ToolError(`${place.name} holds ${plural(inside.length, "item")}. Set \`recursive\` to delete them too.`);
  }
  const names = inside.slice(0, MAX_PREVIEW_NAMES).map((each) => `delete ${join(place.name, each)}\n`);
  if (inside.length > names.length) names.push(`and ${inside.length - names.length} more\n`);
  return {
    places: [place],
    preview: async () => (await removal(place)) + names.join(""),
    async apply() {
      await atEntry(place.real, (entry) => rm(entry, { recursive: place.stats?.isDirectory() }));
      return `Deleted ${place.name}.`;
    },
  };
}

/** All that would go with a place, relative to it. Throws if any of that is protected. */
async function contentsOf(boundary: Boundary, place: Place): Promise<string[]> {
  if (place.real === boundary.root) throw new ToolError("The workspace itself must stay. Name something in it.");
  const inside: string[] = [];
  if (!existing(place).isDirectory()) return inside;
  for await (const { path } of walk(place.real)) {
    demand(boundary, join(place.real, path), join(place.name, path), true);
    inside.push(path);
  }
  return inside;
}

/** A link put in the place of a folder would decide what a protected path under it holds. */
function refuseAbove(boundary: Boundary, to: Place): void {
  const below = [...boundary.hidden, ...boundary.readOnly].find((path) => isWithin(to.real, path));
  if (below !== undefined) demand(boundary, below, `A path under ${to.name}`, true);
}

async function removal(place: Place): Promise<string> {
  const bytes = place.stats?.isFile() ? await readWhole(place, MAX_PREVIEW_BYTES) : undefined;
  return bytes ? unifiedDiff(place.name, bytes, undefined) : `delete ${place.name}\n`;
}
