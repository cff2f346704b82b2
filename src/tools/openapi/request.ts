import type { Json, JsonObject } from "../../core/json.ts";
import type { Argument } from "./arguments.ts";
import type { Body } from "./body.ts";
import type { ApiRequest } from "./http.ts";
import { PLACEHOLDER, type Place } from "./parameters.ts";
import { encodeBody } from "./payload.ts";
import { inHeader, inPairs, inPath, invalid, type Pair } from "./styles.ts";

/** All that is needed to turn a tool's input into a request. */
export interface Endpoint {
  method: string;
  server: URL;
  path: string;
  accept: string;
  arguments: Argument[];
  body: Body | undefined;
  /** Whether the config sets this parameter, as it does a credential. */
  isFixed(place: Place, name: string): boolean;
}

/** The request, without credentials. Throws an `input` error for a value that cannot be sent as a value. */
export function buildRequest(endpoint: Endpoint, input: JsonObject): ApiRequest {
  const { method, server, body } = endpoint;
  const headers = new Headers({ accept: endpoint.accept });
  const segments = new Map<string, string>();
  const pairs: Record<"query" | "cookie", Pair[]> = { query: [], cookie: [] };
  const fields: [string, Json][] = [];
  let whole: Json | undefined;

  for (const argument of endpoint.arguments) {
    const { key, name } = argument;
    const value = Object.hasOwn(input, key) ? input[key] : undefined;
    if (argument.place === "path") segments.set(name, inPath(argument, value ?? ""));
    else if (value === undefined) continue;
    else if (argument.place === "field") fields.push([name, value]);
    else if (argument.place === "body") whole = value;
    else if (value === null) continue;
    else if (argument.place === "header") headers.set(name, inHeader(argument, value));
    else {
      const own = inPairs(argument, value);
      admit(endpoint, argument.place, name, own);
      pairs[argument.place] = pairs[argument.place].concat(own);
    }
  }

  // Some specs tell operations apart by a query or a fragment in their path.
  const filled = endpoint.path.replace(PLACEHOLDER, (_, name: string) => segments.get(name) ?? "");
  const [path = "", ...fixedQuery] = filled.replace(/#.*/s, "").split("?");
  if (/\/\.\.?(\/|$)/.test(path))
    throw invalid([...segments.keys()].join(", "), "would leave a dot segment in the path");
  const url = new URL(server);
  url.pathname = server.pathname.replace(/\/$/, "") + path;
  const query = [server.search.slice(1), ...fixedQuery, ...pairs.query.map((pair) => pair.join("="))];
  url.search = query.filter((part) => part !== "").join("&");
  if (pairs.cookie.length > 0) headers.set("cookie", pairs.cookie.map((pair) => pair.join("=")).join("; "));

  // An API that declares fields expects an object, even an empty one.
  const value = body?.fields ? Object.fromEntries(fields) : whole;
  if (!body || value === undefined) return { method, url, headers };
  const { contentType, bytes } = encodeBody(body, value, (name, own) => admit(endpoint, "field", name, own));
  headers.set("content-type", contentType);
  return { method, url, headers, body: bytes };
}

/** An exploded object's keys become parameters, and must not pose as a credential or as another argument. */
function admit(endpoint: Endpoint, place: "query" | "cookie" | "field", owner: string, pairs: Pair[]): void {
  // Many servers read a form and the query as one.
  const isFixed = (name: string) => endpoint.isFixed(place === "field" ? "query" : place, name);
  if (isFixed(owner)) throw invalid(owner, "is set by the config");
  const others = endpoint.arguments.filter((other) => other.place === place && other.name !== owner);
  for (const name of new Set(pairs.map(([key]) => decodeURIComponent(key)))) {
    if (name === owner || name.startsWith(`${owner}[`)) continue;
    const spellings = [name, name.replace(/\[.*/s, "")].map((each) => each.trim().toLowerCase());
    const isTaken = (spelling: string) =>
      spelling === "_method" || isFixed(spelling) || others.some((other) => other.name.toLowerCase() === spelling);
    if (spellings.some(isTaken)) throw invalid(owner, `cannot have the key \`${name}\``);
  }
}
