import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { accessTo, isWithin } from "../../sandbox/boundary.ts";

/** A folder whose files may be read, but for the hidden ones and those that the file tools hide by name. All paths are real. */
export interface Confines {
  root: string;
  hidden: readonly string[];
}

export function isHidden({ root, hidden }: Confines, path: string): boolean {
  return hidden.some((each) => isWithin(each, path)) || accessTo({ root, hidden, readOnly: [] }, path) === "none";
}

/** The real path of a file, with every link followed. Throws a clause that says why it is out of reach. */
export function confined(confines: Confines, name: string, place: string): string {
  const judged = (path: string) => {
    if (!isWithin(confines.root, path)) throw new Error(`it leads outside ${place}`);
    if (isHidden(confines, path)) throw new Error("it is hidden from the agent, since it may hold credentials");
    return path;
  };
  return judged(realpathSync.native(judged(resolve(confines.root, name))));
}
