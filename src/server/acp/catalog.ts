import { existsSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { SessionInfo } from "@agentclientprotocol/sdk";
import { isSameFile } from "../../config/places.ts";
import { FairleadError } from "../../core/errors.ts";
import type { Source } from "../../core/journal/events.ts";
import type { Store } from "../../core/store.ts";
import { shorten } from "../../core/text.ts";

/** Which of a store's runs are an editor's sessions: those that it could have started itself. */
export interface Selection {
  cwd: string;
  config: string | undefined;
  agent: string;
  principal: string | undefined;
}

const PAGE = 50;

export function checkFolder(cwd: string): void {
  if (isAbsolute(cwd) && existsSync(cwd) && statSync(cwd).isDirectory()) return;
  throw new FairleadError(
    "usage",
    `\`cwd\` must be the absolute path of a folder, and \`${shorten(cwd, 300)}\` is not.`,
  );
}

/** An editor may reach a folder by a link. */
function isSamePath(a: string | undefined, b: string | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && isSameFile(a, b));
}

/** How the run was started, if it is a session. */
export async function sourceOfSession(store: Store, selection: Selection, id: string): Promise<Source | undefined> {
  const [started, first] = await store.read(id, 0, 2);
  if (started?.type !== "run.started" || first?.type !== "message.received" || first.receipt) return undefined;
  const { agent, principal, source, workspace } = started;
  const isOurs = agent === selection.agent && principal?.id === selection.principal && workspace === undefined;
  return isOurs && isSamePath(source?.cwd, selection.cwd) && isSamePath(source?.config, selection.config)
    ? source
    : undefined;
}

/** Newest first. The cursor is the id of a page's last run. */
export async function listSessions(
  store: Store,
  selection: Selection,
  cursor: string | undefined,
): Promise<{ sessions: SessionInfo[]; nextCursor?: string }> {
  const { cwd, agent, principal } = selection;
  const sessions: SessionInfo[] = [];
  for (let before = cursor; ;) {
    const page = await store.list({ agent, principal, before, limit: PAGE });
    for (const { id, title, updatedAt } of page) {
      if (!(await sourceOfSession(store, selection, id))) continue;
      sessions.push({ sessionId: id, cwd, title, updatedAt: new Date(updatedAt).toISOString() });
      if (sessions.length === PAGE) return { sessions, nextCursor: id };
    }
    if (page.length < PAGE) return { sessions };
    before = page.at(-1)?.id;
  }
}
