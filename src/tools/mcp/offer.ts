import { plural } from "../../core/text.ts";
import type { Connection } from "./connection.ts";
import { LIST_METHODS, type Offer, type Shelf } from "./listing.ts";
import { accessRefusal } from "./oauth/refusal.ts";

const MAX_PAGES = 1000;
/** How long the tools wait for a look at the resources and prompts. */
const GLANCE_MS = 2000;

/** Asks a server what it offers, and to say when that changes. */
export async function askOffer(connection: Connection, signal: AbortSignal): Promise<Offer> {
  await connection.subscribe();
  const entries = await listTools(connection, signal);
  const { resources, prompts, completions } = connection.capabilities;
  const declared: Shelf[] = [
    ...(resources ? (["resources", "resourceTemplates"] as const) : []),
    ...(prompts ? (["prompts"] as const) : []),
  ];
  const stocked = await Promise.all(declared.map((shelf) => isStocked(connection, shelf, signal)));
  const shelves = declared.filter((_, index) => stocked[index]);
  const { isLegacy, process, instructions } = connection;
  return { entries, shelves, completes: Boolean(completions), mirrorsHeaders: !isLegacy && !process, instructions };
}

async function listTools(connection: Connection, signal: AbortSignal): Promise<unknown[]> {
  const entries: unknown[] = [];
  const cursors = new Set<string>();
  for (let cursor: string | undefined; cursors.size < MAX_PAGES; cursors.add(cursor)) {
    const page = await toolsPage(connection, cursor, signal);
    if (!Array.isArray(page.tools)) throw new Error("its reply to tools/list holds no list of tools");
    for (const entry of page.tools) entries.push(entry);
    if (typeof page.nextCursor !== "string" || cursors.has(page.nextCursor)) return entries;
    if (page.nextCursor === "" && page.tools.length === 0) return entries;
    cursor = page.nextCursor;
  }
  throw new Error(`its list of tools goes on for more than ${plural(MAX_PAGES, "page")}`);
}

async function toolsPage(connection: Connection, cursor: string | undefined, signal: AbortSignal) {
  try {
    return await connection.request(
      { method: "tools/list", ...(cursor !== undefined && { params: { cursor } }) },
      signal,
    );
  } catch (error) {
    // Some servers have tools without declaring them, so all are asked.
    const hasNone = !connection.capabilities.tools && connection.isOpen && !signal.aborted && !accessRefusal(error);
    if (hasNone && cursor === undefined) return { tools: [], nextCursor: undefined };
    throw error;
  }
}

/** The Python SDK declares resources and prompts whether or not there are any. A slow list is taken to have some. */
async function isStocked(connection: Connection, shelf: Shelf, signal: AbortSignal): Promise<boolean> {
  const glance = AbortSignal.timeout(GLANCE_MS);
  try {
    const page = await connection.request({ method: LIST_METHODS[shelf] }, AbortSignal.any([signal, glance]));
    const entries = page[shelf];
    return Array.isArray(entries) && (entries.length > 0 || Boolean(page.nextCursor));
  } catch {
    return glance.aborted;
  }
}
