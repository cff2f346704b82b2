import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { Documents } from "../core/shared.ts";
import { isWithin } from "../sandbox/boundary.ts";
import { realOf } from "../sandbox/paths.ts";
import { loginKey, savedIn } from "./mcp/oauth/token-file.ts";
import { FolderNotes } from "./memory/folder-notes.ts";
import { contentOf } from "./memory/notes.ts";
import { StoredNotes } from "./memory/stored-notes.ts";
import { Ledger } from "./provenance/ledger.ts";
import { StoredLabels } from "./provenance/stored-labels.ts";

export interface CopiedState {
  notes: number;
  logins: number;
  /** What was left behind, and why. */
  warnings: string[];
}

/**
 * Brings a state folder's notes, their labels and its MCP logins into a cluster's documents. It replaces nothing there
 * and changes nothing here, so it may be run again.
 */
export async function copyState(stateDir: string, documents: Documents): Promise<CopiedState> {
  const root = realOf(join(stateDir, "memory"));
  // First, so that no note is ever there without its labels.
  await copyLabels(new Ledger(stateDir), root, new StoredLabels(documents));
  return { ...(await copyNotes(root, documents)), logins: await copyLogins(join(stateDir, "oauth"), documents) };
}

async function copyLabels(from: Ledger, root: string, to: StoredLabels): Promise<void> {
  for (const entry of from.all()) {
    if (entry.area === "memory" && isWithin(root, entry.path))
      await to.add(relative(root, entry.path).replaceAll(sep, "/"), [entry]);
  }
}

async function copyNotes(root: string, documents: Documents): Promise<Omit<CopiedState, "logins">> {
  const foldersIn = (folder: string) => namesIn(folder).filter((name) => existsSync(`${join(folder, name)}${sep}`));
  const scopes = foldersIn(root).flatMap((agent) => foldersIn(join(root, agent)).map((each) => `${agent}/${each}`));
  const warnings: string[] = [];
  let notes = 0;
  for (const scope of scopes) {
    const stored = new StoredNotes(documents, scope);
    const { all, problems } = await new FolderNotes(join(root, scope)).readAll();
    warnings.push(...problems.map((problem) => `In ${scope}: ${problem}`));
    for (const note of all) {
      const [content, there] = [contentOf(note), await stored.read(note.file)];
      if (!there && (await stored.swap({ file: note.file, from: null, to: content }))) notes++;
      else if (there?.bytes.toString() !== content)
        warnings.push(`The store has another note ${scope}/${note.file}, which is kept.`);
    }
  }
  return { notes, warnings };
}

async function copyLogins(folder: string, documents: Documents): Promise<number> {
  let logins = 0;
  for (const file of namesIn(folder).filter((name) => name.endsWith(".json"))) {
    const text = readFileSync(join(folder, file), "utf8");
    const { grant } = savedIn(text);
    if (grant?.tokens && !grant.isMachine && (await documents.swap(loginKey(file), undefined, text))) logins++;
  }
  return logins;
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith(".")) : [];
}
