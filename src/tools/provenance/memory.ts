import { basename, join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { Labels } from "../../core/labels.ts";
import type { Documents } from "../../core/shared.ts";
import type { Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { realOf } from "../../sandbox/paths.ts";
import { FolderNotes } from "../memory/folder-notes.ts";
import { memoryTools } from "../memory/index.ts";
import { newName, scopeOf } from "../memory/names.ts";
import type { Notes } from "../memory/notes.ts";
import { StoredNotes } from "../memory/stored-notes.ts";
import { reshape } from "../reshape.ts";
import { type Around, atSource, carrying, takeLabels, via } from "./carry.ts";
import { Ledger } from "./ledger.ts";
import { type NoteLabel, StoredLabels } from "./stored-labels.ts";

const fold = (text: string) => text.normalize().toLowerCase();

/** Where each scope's notes are kept, and their labels with them. */
interface MemoryPlace {
  notes(scope: string): Notes;
  label(scope: string, file: string, labels: Labels): Promise<void>;
  labels(scope: string): Promise<NoteLabel[]>;
}

export function memoryInFolder(root: string, stateDir: string): Toolset<Tool> {
  const folderOf = (scope: string) => realOf(join(root, scope));
  return labelledMemory({
    notes: (scope) => new FolderNotes(join(root, scope)),
    label: async (scope, file, labels) => new Ledger(stateDir).add("memory", join(folderOf(scope), file), labels),
    labels: async (scope) => new Ledger(stateDir).around("memory", folderOf(scope)),
  });
}

export function memoryInStore(documents: Documents): Toolset<Tool> {
  const ledger = new StoredLabels(documents);
  return labelledMemory({
    notes: (scope) => new StoredNotes(documents, scope),
    label: (scope, file, labels) => ledger.add(`${scope}/${file}`, labels),
    labels: (scope) => ledger.list(scope),
  });
}

/** The memory's tools, made to keep a run's labels with its notes. A result takes those of each note that it names. */
function labelledMemory(place: MemoryPlace): Toolset<Tool> {
  const aroundOf =
    (tool: string): Around =>
    async (input, context, execute) => {
      const scope = scopeOf(context);
      if (tool === "save_memory" && isRecord(input) && typeof input.name === "string") {
        const file = (await place.notes(scope).find(input.name))?.file ?? `${newName(input.name)}.md`;
        await place.label(scope, file, atSource(context.labels));
      }
      const takeNamedIn = async (said: string) => {
        const text = fold(said);
        const named = (await place.labels(scope)).filter(({ path }) => {
          const name = fold(basename(path)).replace(/\.md$/, "");
          return text.includes(`\`${name}\``) || text.includes(`- ${name}:`);
        });
        return takeLabels(context, via("memory", named, context.labels));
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
  const memory = memoryTools((context) => place.notes(scopeOf(context)));
  return reshape(memory, (tools) => ({ tools: carrying(tools, aroundOf), warnings: [], absences: [] }));
}
