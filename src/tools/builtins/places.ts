import { resolve } from "node:path";
import { expandHome } from "../../sandbox/paths.ts";
import { storeFiles } from "../../stores/sqlite/files.ts";
import type { LabelledPlace } from "../provenance/workspace-labels.ts";
import type { SkillRoots } from "../skills/folders.ts";
import type { BuiltinOptions } from "./options.ts";

function pathOf(given: string): string {
  return resolve(expandHome(given));
}

export function memoryFolder({ memory, stateDir = ".fairlead" }: BuiltinOptions): string {
  return memory ? pathOf(memory.folder) : resolve(stateDir, "memory");
}

/** Beside the state folder. The memory is among them, since it holds the notes of other agents and principals. */
export function hiddenPaths(options: BuiltinOptions, storePath: string | undefined): string[] {
  return [
    ...(options.hidden ?? []).map((path) => resolve(options.workspace ?? ".", path)),
    ...(options.memory ? [memoryFolder(options)] : []),
    ...(storePath === undefined ? [] : storeFiles(storePath)),
  ];
}

export function labelledPlace({ workspace = ".", stateDir = ".fairlead", labels }: BuiltinOptions): LabelledPlace {
  return { workspace, stateDir, labels };
}

export function skillRootsOf(options: BuiltinOptions, storePath: string | undefined): SkillRoots {
  const { workspace = ".", stateDir = ".fairlead", skills } = options;
  return {
    workspace: resolve(workspace),
    roots: [...new Set([resolve(workspace, ".agents", "skills"), ...(skills?.folders ?? []).map(pathOf)])],
    hidden: [resolve(stateDir), ...hiddenPaths(options, storePath)],
  };
}
