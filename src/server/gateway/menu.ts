import { ProtocolError, ProtocolErrorCode, type Tool } from "@modelcontextprotocol/server";
import type { Catalog, Entry } from "../../core/gate/catalog.ts";
import { SEARCH_TOOLS } from "../../core/gate/exposure.ts";
import type { Outage } from "../../core/gate/offer.ts";
import { digest } from "../../core/json.ts";
import { toolPrefix } from "../../tools/names.ts";
import { isPassedThrough } from "./passthrough/index.ts";
import type { Session } from "./session.ts";

const PAGE_SIZE = 100;

/** The tools of one endpoint, for the principals that share a catalog. */
interface Selection {
  /** By the name that the client sees, in the order of those names. */
  tools: ReadonlyMap<string, Entry>;
  /** Changes with anything that `tools/list` says. */
  version(): string;
}

/** What a client is offered now. */
export interface Menu extends Selection {
  catalog: Catalog;
  /** Why tools are missing for now. */
  outages: readonly Outage[];
  /** False of a server that the principal sees nothing of. */
  exists: boolean;
}

const selections = new WeakMap<Catalog, Map<string, Selection>>();
const NOTHING: Selection = { tools: new Map(), version: () => "" };
const reported = new WeakMap<Session["relay"], Set<string>>();
const MAX_REPORTED = 1000;

/** It does no work that grows with the number of tools, unless they have changed. */
export async function menuOf(session: Session): Promise<Menu> {
  const { runtime, agent, principal, server } = session;
  const { catalog, outages, warnings } = await runtime.internals.catalog(agent, principal);
  logOnce(session, warnings);
  const prefix = server === undefined ? "" : toolPrefix(server);
  const selection = selectionOf(catalog, prefix);
  const own = server === undefined ? outages : outagesOf(server, outages);
  return { ...selection, catalog, outages: own, exists: selection !== NOTHING || own.length > 0 };
}

export function outagesOf(server: string, outages: readonly Outage[]): Outage[] {
  const prefix = toolPrefix(server);
  return outages.filter((outage) => outage.server !== undefined && toolPrefix(outage.server) === prefix);
}

/** A cursor is the last name given, so a page stays right when tools come and go. */
export function pageOf({ tools }: Menu, cursor: string | undefined, offersTasks: boolean) {
  const after = cursor === undefined ? undefined : readCursor(cursor);
  const rest = [...tools].filter(([name]) => after === undefined || name > after);
  const page = rest.slice(0, PAGE_SIZE).map(([name, entry]) => describe(name, entry, offersTasks));
  const next = rest.length > PAGE_SIZE && Buffer.from(`>${page.at(-1)?.name}`).toString("base64url");
  return { tools: page, ...(next && { nextCursor: next }) };
}

function readCursor(cursor: string): string {
  const text = Buffer.from(cursor, "base64url").toString();
  if (text.startsWith(">")) return text.slice(1);
  throw new ProtocolError(
    ProtocolErrorCode.InvalidParams,
    "The cursor is not one of this server's. List from the start.",
  );
}

function selectionOf(catalog: Catalog, prefix: string): Selection {
  let byPrefix = selections.get(catalog);
  if (!byPrefix) selections.set(catalog, (byPrefix = new Map()));
  const found = byPrefix.get(prefix) ?? select(catalog, prefix);
  if (found !== NOTHING) byPrefix.set(prefix, found);
  return found;
}

function select({ entries, summaries }: Catalog, prefix: string): Selection {
  const all = summaries.flatMap(({ name }) => entries.get(name) ?? []);
  const own = all.filter(({ originalName }) => originalName.startsWith(prefix));
  if (prefix && own.length === 0) return NOTHING;
  // Clients have their own ways with a long list, so only what is kept for scripts needs a search.
  const needsSearch = all.some(({ exposure }) => exposure === "code");
  const isListed = ({ name, exposure }: Entry) => exposure !== "code" && (name !== SEARCH_TOOLS || needsSearch);
  const named = own
    .filter((entry) => !isPassedThrough(entry.tool) && (prefix !== "" || isListed(entry)))
    .map((entry) => [prefix ? entry.originalName.slice(prefix.length) : entry.name, entry] as const)
    .toSorted(([a], [b]) => (a < b ? -1 : 1));
  let version: string | undefined;
  const summarise = () => digest(JSON.stringify(named.map(([name, entry]) => describe(name, entry, false))));
  return { tools: new Map(named), version: () => (version ??= summarise()) };
}

function describe(name: string, { tool, definition, summary }: Entry, offersTasks: boolean): Tool {
  const leaf = tool.kind === "leaf" ? tool : undefined;
  const isRead = leaf?.effect === "read";
  const { inputSchema, outputSchema } = summary;
  return {
    name,
    description: definition.description,
    inputSchema: { ...inputSchema, type: "object" },
    ...(outputSchema && { outputSchema }),
    annotations: {
      readOnlyHint: isRead,
      destructiveHint: !isRead && leaf?.effect !== "local",
      idempotentHint: isRead || leaf?.idempotent === true,
      openWorldHint: leaf?.effect !== "local",
    },
    ...(offersTasks && !isRead && { execution: { taskSupport: "optional" } }),
  };
}

function logOnce({ relay, log }: Session, warnings: readonly string[]): void {
  if (warnings.length === 0) return;
  let seen = reported.get(relay);
  if (!seen || seen.size > MAX_REPORTED) reported.set(relay, (seen = new Set()));
  for (const warning of warnings) {
    if (!seen.has(warning)) log("warn", warning);
    seen.add(warning);
  }
}
