import { join, resolve } from "node:path";
import { FairleadError, rejectUnknownOptions } from "../../core/errors.ts";
import { plural, sliceText } from "../../core/text.ts";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { list } from "../../sandbox/lenient-fs.ts";
import { realOf } from "../../sandbox/paths.ts";
import { oncePerRun } from "../per-run.ts";
import { proseOf, readSmallFile, whyUnreadable } from "../text-file.ts";
import { confined } from "./confine.ts";

export interface AgentsMdOptions {
  /** The folder that holds AGENTS.md. The working folder by default. */
  workspace?: string;
  /** In characters: 32,000 by default. The rest is left out, with a warning. */
  maxLength?: number;
  /** Paths in the workspace that it must not be a link to, beside `.env` files and `.fairlead`. */
  hidden?: readonly string[];
}

const MAX_BYTES = 4_000_000;
const NO_TOOLS = Object.freeze({});

/** A toolset with no tools, which adds the workspace's AGENTS.md to the instructions, if there is one. */
export function agentsMd(options: AgentsMdOptions = {}): Toolset<Tool> {
  rejectUnknownOptions("agentsMd()", options, ["workspace", "maxLength", "hidden"]);
  const { workspace = ".", maxLength = 32_000, hidden = [] } = options;
  if (!Number.isInteger(maxLength) || maxLength < 1) {
    throw new FairleadError("usage", "`maxLength` must be a whole number above 0.");
  }
  const folder = resolve(workspace);
  const current = oncePerRun(() => read(folder, hidden, maxLength));
  return {
    list(listing) {
      const { text, warning } = current(listing.runId);
      if (text) listing.instruct(`The project's own instructions, from its AGENTS.md:\n\n${text}`);
      if (warning) listing.warn(warning);
      return NO_TOOLS;
    },
  };
}

function read(workspace: string, hidden: readonly string[], maxLength: number): { text?: string; warning?: string } {
  // In any case, so that a project acts the same on every file system. Capitals sort first.
  const [name] = list(workspace)
    .flatMap((entry) => (/^agents\.md$/i.test(entry.name) ? entry.name : []))
    .toSorted();
  if (name === undefined) return {};
  const file = join(workspace, name);
  try {
    const confines = { root: realOf(workspace), hidden: hidden.map((path) => realOf(resolve(workspace, path))) };
    const text = proseOf(readSmallFile(confined(confines, name, "the workspace"), MAX_BYTES)).trim();
    if (text.length <= maxLength) return { text };
    const rest = plural(text.length - maxLength, "character");
    return {
      text: `${sliceText(text, 0, maxLength)}\n[The last ${rest} of AGENTS.md are left out.]`,
      warning: `The last ${rest} of ${file} are left out of the instructions. Shorten it, or raise \`agentsMd.maxLength\`.`,
    };
  } catch (error) {
    return { warning: `${file} is left out of the instructions: ${whyUnreadable(error)}.` };
  }
}
