import type { Confinement } from "../tools/mcp/options.ts";
import type { Source } from "./source.ts";
import type { Gap } from "./variables.ts";

/** What the readers of a config's parts share. They add to `warnings`. */
export interface Surroundings {
  source: Source;
  dir: string;
  workspace: string;
  /** The config's own workspace, which differs in a trial. */
  project: string;
  stateDir: string;
  file: string | undefined;
  /** For a server that opts into the sandbox. */
  confinement: Confinement;
  gaps: Gap[];
  warnings: string[];
}
