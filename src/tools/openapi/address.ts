import { shorten } from "../../core/text.ts";
import { objectOf, objectsOf, textOf } from "../../models/fields.ts";
import type { Operation } from "./operations.ts";

/** The spec names no server that can be used. One fix, a `baseUrl`, mends every operation that this is true of. */
export class NoServerError extends Error {}

/** Where the spec says that an operation is served. */
export function serverOf({ fields }: Operation, spec: URL): URL {
  const [server = { url: "/" }] = objectsOf(fields.servers);
  const text = textOf(server.url).replace(/\{([^{}]*)\}/g, (whole, name: string) => {
    const value = objectOf(objectOf(server.variables)[name]).default;
    return typeof value === "string" || typeof value === "number" ? String(value) : whole;
  });
  const url = /[{}]/.test(text) ? null : URL.parse(text, new URL(spec.pathname, spec).href);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new NoServerError("Its spec gives no full address in `servers`. Set `baseUrl`.");
  }
  // Whoever serves a spec can change it at any time, and must not be able to send calls and credentials elsewhere.
  if (spec.protocol !== "file:" && url.origin !== spec.origin) {
    const shown = shorten(url.origin + url.pathname, 200);
    throw new NoServerError(
      `Its spec was fetched, and names a server elsewhere. To call ${shown}, set it as \`baseUrl\`.`,
    );
  }
  return url;
}
