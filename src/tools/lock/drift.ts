import { canonical, isJsonObject, type Json } from "../../core/json.ts";
import type { Definitions } from "./lock.ts";

/** One value in a definition. `before` is absent if it is new, and `after` if it is gone. */
export interface Change {
  path: string;
  before?: Json;
  after?: Json;
}

export interface Drift {
  added: string[];
  removed: string[];
  changed: { tool: string; changes: Change[] }[];
}

export function driftBetween(locked: Definitions, current: Definitions): Drift {
  const names = [...new Set([...locked.keys(), ...current.keys()])].toSorted();
  return {
    added: names.filter((name) => !locked.has(name)),
    removed: names.filter((name) => !current.has(name)),
    changed: names
      .filter((name) => locked.has(name) && current.has(name))
      .map((tool) => ({ tool, changes: changesBetween(locked.get(tool), current.get(tool), "") }))
      .filter(({ changes }) => changes.length > 0),
  };
}

export function countDrift({ added, removed, changed }: Drift): number {
  return added.length + removed.length + changed.length;
}

function changesBetween(before: Json | undefined, after: Json | undefined, path: string): Change[] {
  if (!isJsonObject(before) || !isJsonObject(after)) {
    return canonical(before) === canonical(after) ? [] : [{ path, before, after }];
  }
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
    changesBetween(old.get(key), now.get(key), path === "" ? key : `${path}.${key}`),
  );
}
