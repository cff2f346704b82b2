import {
  isSpecType,
  type ListPromptsResult,
  type ListResourcesResult,
  type ListResourceTemplatesResult,
} from "@modelcontextprotocol/server";
import { isJsonObject, isRecord, type JsonObject } from "../../../core/json.ts";
import { LIST_METHODS, type Shelf } from "../../../tools/mcp/listing.ts";
import { readNative } from "../../../tools/mcp/native.ts";
import { invalid } from "../report.ts";
import { lookUp, serving, successOf, type Upstream, upstreamsOf, type Visit } from "./upstreams.ts";

/** What a principal sees is its own, and may change with any request. */
const UNCACHED = { ttlMs: 0, cacheScope: "private" } as const;

/** The cursor of each server that has more. */
type Cursors = ReadonlyMap<string, string>;

export interface Page {
  entries: { upstream: Upstream; entry: JsonObject }[];
  next: Cursors;
}

export async function listResources(visit: Visit, cursor?: string): Promise<ListResourcesResult> {
  const { entries, more } = await list(visit, "resources", cursor);
  const resources = entries.map(({ entry }): unknown => ({ name: entry.uri, ...entry }));
  return { resources: resources.filter(isSpecType.Resource), ...more };
}

export async function listTemplates(visit: Visit, cursor?: string): Promise<ListResourceTemplatesResult> {
  const { entries, more } = await list(visit, "resourceTemplates", cursor);
  const templates = entries.map(({ entry }): unknown => ({ name: entry.uriTemplate, ...entry }));
  return { resourceTemplates: templates.filter(isSpecType.ResourceTemplate), ...more };
}

export async function listPrompts(visit: Visit, cursor?: string): Promise<ListPromptsResult> {
  const { entries, more } = await list(visit, "prompts", cursor);
  const prompts = entries.map(({ upstream, entry }): unknown =>
    typeof entry.name === "string" ? { ...entry, name: upstream.prefix + entry.name } : undefined,
  );
  return { prompts: prompts.filter(isSpecType.Prompt), ...more };
}

/**
 * The first page of every server, or the next of each that has a cursor. A server whose listing is denied has nothing
 * to show. One that fails costs only its own entries, unless no other has answered.
 */
export async function pageOf(visit: Visit, shelf: Shelf, cursors?: Cursors): Promise<Page> {
  const upstreams = (await upstreamsOf(visit, LIST_METHODS[shelf])).filter(
    ({ server }) => cursors?.has(server) ?? true,
  );
  const replies = await Promise.all(
    upstreams.map(async (upstream) => {
      const cursor = cursors?.get(upstream.server);
      return { upstream, relayed: await lookUp(visit, upstream, cursor === undefined ? {} : { cursor }) };
    }),
  );
  const allowed = replies.filter(({ relayed }) => relayed.outcome?.status !== "denied");
  const answered = allowed.filter(({ relayed }) => relayed.outcome?.status === "ok");
  for (const { upstream, relayed } of answered.length > 0 ? allowed.filter((each) => !answered.includes(each)) : []) {
    visit.session.log("warn", "A server is left out of a listing", { server: upstream.server, run: relayed.run.id });
  }
  const next = new Map<string, string>();
  const entries = (answered.length > 0 ? answered : allowed).flatMap(({ upstream, relayed }) => {
    const outcome = successOf(visit, relayed);
    const output = isJsonObject(outcome.output) ? outcome.output : {};
    if (typeof output.nextCursor === "string") next.set(upstream.server, output.nextCursor);
    const listed = (readNative(outcome) ?? output)[shelf];
    return Array.isArray(listed) ? listed.filter(isJsonObject).map((entry) => ({ upstream, entry })) : [];
  });
  return { entries, next };
}

function list(visit: Visit, shelf: Shelf, cursor: string | undefined) {
  return serving(visit, async () => {
    const { entries, next } = await pageOf(visit, shelf, cursor === undefined ? undefined : readCursor(cursor));
    const nextCursor = Buffer.from(JSON.stringify(Object.fromEntries(next))).toString("base64url");
    return { entries, more: { ...UNCACHED, ...(next.size > 0 && { nextCursor }) } };
  });
}

function readCursor(cursor: string): Cursors {
  try {
    const value: unknown = JSON.parse(Buffer.from(cursor, "base64url").toString());
    const given = Object.entries(isRecord(value) ? value : {});
    const cursors = given.filter((entry): entry is [string, string] => typeof entry[1] === "string");
    if (cursors.length > 0 && cursors.length === given.length) return new Map(cursors);
  } catch {
    // It is refused below.
  }
  throw invalid("The cursor is not one of this server's. List from the start.");
}
