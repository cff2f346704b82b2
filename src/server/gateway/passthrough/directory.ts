import { BoundedMap } from "../../../core/bounded-map.ts";
import { shorten } from "../../../core/text.ts";
import { invalid } from "../report.ts";
import type { Session } from "../session.ts";
import { type Page, pageOf } from "./listings.ts";
import type { Upstream, Visit } from "./upstreams.ts";

const FRESH_MS = 60_000;
const MAX_PRINCIPALS = 100;
const MAX_PAGES = 20;

/** What each server lists for one principal, as pairs of the server and a URI or a template. */
interface Directory {
  uris: [server: string, uri: string][];
  templates: [server: string, template: string][];
  staleAt: number;
}

/** By gateway, then by principal. */
const directories = new WeakMap<Session["relay"], BoundedMap<string, Directory>>();

/**
 * The one of these servers that has a URI or a template: it lists it, or else a template that fits, or else it alone
 * uses the scheme. A URI can carry data, so it is never tried on one server after another.
 */
export async function ownerOf(visit: Visit, upstreams: Upstream[], uri: string): Promise<Upstream | undefined> {
  if (upstreams.length < 2) return upstreams[0];
  const { relay, principal } = visit.session;
  const among = (pairs: Directory["uris"], test: (listed: string) => boolean) => {
    const servers = new Set(pairs.filter(([, listed]) => test(listed)).map(([server]) => server));
    return upstreams.filter(({ server }) => servers.has(server));
  };
  const claimants = ({ uris, templates }: Directory) => {
    const exact = among([...uris, ...templates], (listed) => listed === uri);
    return exact.length > 0 ? exact : among(templates, (template) => fitsTemplate(template, uri));
  };

  const known = directories.get(relay)?.get(principal.id);
  const [remembered, ...rivals] = known && Date.now() < known.staleAt ? claimants(known) : [];
  if (remembered && rivals.length === 0) return remembered;
  const directory = await listAfresh(visit);
  const owners = claimants(directory);
  if (owners.length > 1) {
    const names = owners.map(({ server }) => `\`${server}\``).join(" and ");
    throw invalid(
      `The MCP servers ${names} each have ${shorten(uri, 200)}. Ask the one that you mean, at /mcp/SERVER.`,
    );
  }
  const scheme = /^[a-z][\w+.-]*:/i.exec(uri)?.[0];
  const users = scheme ? among([...directory.uris, ...directory.templates], (listed) => listed.startsWith(scheme)) : [];
  return owners[0] ?? (users.length === 1 ? users[0] : undefined);
}

/** Whether the template's literal parts are in the URI, in order. The SDK's match is a regex of the server's making. */
export function fitsTemplate(template: string, uri: string): boolean {
  const [first = "", ...parts] = template.split(/\{[^{}]*\}/);
  const last = parts.pop();
  if (last === undefined) return uri === first;
  if (!uri.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts) {
    const found = uri.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return uri.length - last.length >= at && uri.endsWith(last);
}

async function listAfresh(visit: Visit): Promise<Directory> {
  const { relay, principal } = visit.session;
  const [uris, templates] = await Promise.all([
    listAll(visit, "resources", "uri"),
    listAll(visit, "resourceTemplates", "uriTemplate"),
  ]);
  const directory = { uris, templates, staleAt: Date.now() + FRESH_MS };
  const byPrincipal = directories.get(relay) ?? new BoundedMap<string, Directory>(MAX_PRINCIPALS);
  directories.set(relay, byPrincipal);
  return byPrincipal.set(principal.id, directory);
}

async function listAll(
  visit: Visit,
  shelf: "resources" | "resourceTemplates",
  field: string,
): Promise<Directory["uris"]> {
  const pairs: Directory["uris"] = [];
  let page: Page | undefined;
  for (let count = 0; count < MAX_PAGES && page?.next.size !== 0; count++) {
    page = await pageOf(visit, shelf, page?.next);
    for (const { upstream, entry } of page.entries) {
      const listed = entry[field];
      if (typeof listed === "string") pairs.push([upstream.server, listed]);
    }
  }
  return pairs;
}
