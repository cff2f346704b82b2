import { type Context, Hono } from "hono";
import type { ServerEnv } from "../identity.ts";
import { type BuiltFile, INDEX, readBuild } from "./files.ts";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];
const SAFETY_HEADERS = {
  "content-security-policy": POLICY.join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-opener-policy": "same-origin",
};
const NOT_BUILT = "The console is not built. Run `npm run build` in Fairlead's folder, then load this page again.";

/** The console's files, which hold no data and need no credential. */
export function pageRoutes(folder: string, publicUrl: (request: Request) => URL): Hono<ServerEnv> {
  let reading: ReturnType<typeof readBuild> | undefined;

  async function serve(c: Context, name: string): Promise<Response> {
    let files;
    try {
      files = await (reading ??= readBuild(folder));
    } finally {
      // Only a build is kept, so one that is made later needs no restart.
      if (!files) reading = undefined;
    }
    const uncached = { ...SAFETY_HEADERS, "cache-control": "no-store" };
    if (!files) return c.text(NOT_BUILT, 503, uncached);
    const file = files.get(name);
    return file ? replyWith(file, name, c.req.raw) : c.text("The console has no such file.", 404, uncached);
  }

  const routes = new Hono<ServerEnv>();
  // No redirect names a host, or a path that it need not: a proxy or a host app may have changed either.
  routes.get("/", (c) => {
    // A host app hands on `/agents` as `/`, and from there a browser would take `console/` for `/console/`.
    const prefix = publicUrl(c.req.raw).pathname.replace(/\/+$/, "");
    return c.redirect(prefix ? `${prefix}/console/` : "console/");
  });
  routes.get("/console", (c) => c.redirect("console/"));
  routes.get("/console/", (c) => serve(c, INDEX));
  routes.get("/console/:file{.+}", (c) => serve(c, c.req.param("file")));
  return routes;
}

function replyWith({ type, etag, bytes, gzipped }: BuiltFile, name: string, request: Request): Response {
  const headers = {
    ...SAFETY_HEADERS,
    // An asset's name has a hash of its content.
    "cache-control": name.startsWith("assets/") ? "public, max-age=31536000, immutable" : "no-cache",
    vary: "accept-encoding",
    etag,
  };
  if (request.headers.get("if-none-match")?.includes(etag)) return new Response(null, { status: 304, headers });
  const packed = acceptsGzip(request) ? gzipped : undefined;
  return new Response(packed ?? bytes, {
    headers: { ...headers, "content-type": type, ...(packed && { "content-encoding": "gzip" }) },
  });
}

function acceptsGzip({ headers }: Request): boolean {
  const offer = /(?:^|,)\s*gzip\s*(?:;\s*q=([\d.]+)\s*)?(?:,|$)/i.exec(headers.get("accept-encoding") ?? "");
  return offer !== null && Number(offer[1] ?? 1) > 0;
}
