import { basename, join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { newName, scopeFolder } from "../memory/names.ts";
import { Notes } from "../memory/notes.ts";
import { reshape } from "../reshape.ts";
import { realOf } from "../workspace/paths.ts";
import { type Around, atSource, carrying, take, via } from "./carry.ts";
import { Ledger } from "./ledger.ts";

const fold = (text: string) => text.normalize().toLowerCase();

/** The memory's tools, made to keep a run's labels with its notes. A result takes those of each note that it names. */
export function labelMemory(memory: Toolset<Tool>, root: string, stateDir: string): Toolset<Tool> {
  const aroundOf =
    (tool: string): Around =>
    async (input, context, execute) => {
      const ledger = new Ledger(stateDir);
      const folder = realOf(scopeFolder(root, context));
      if (tool === "save_memory" && isRecord(input) && typeof input.name === "string") {
        const file = new Notes(folder).find(input.name)?.file ?? `${newName(input.name)}.md`;
        ledger.add("memory", join(folder, file), atSource(context.labels));
      }
      const takeNamedIn = (said: string) => {
        const text = fold(said);
        const named = ledger.around("memory", folder).filter(({ path }) => {
          const name = fold(basename(path)).replace(/\.md$/, "");
          return text.includes(`\`${name}\``) || text.includes(`- ${name}:`);
        });
        return take(context, via("memory", named, context.labels));
      };
      let said = "";
      try {
        return (said = String(await execute(context)));
      } catch (error) {
        said = messageOf(error);
        throw error;
      } finally {
        await takeNamedIn(said);
      }
    };
  return reshape(memory, (tools) => ({ tools: carrying(tools, aroundOf), warnings: [], absences: [] }));
}
