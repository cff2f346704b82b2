import { hash } from "node:crypto";
import { parse, serialize } from "hono/utils/cookie";

/** The half of a session that scripts cannot read. */
export interface SessionCookie {
  read(request: Request): string | undefined;
  /** A Set-Cookie header. A lifetime of 0 removes the cookie. */
  header(request: Request, value: string, lifetimeMs: number): string;
}

export function sessionCookie(publicUrl: (request: Request) => URL): SessionCookie {
  return {
    read(request) {
      const name = nameAt(publicUrl(request));
      return parse(request.headers.get("cookie") ?? "", name)[name];
    },
    header(request, value, lifetimeMs) {
      const url = publicUrl(request);
      // Behind a proxy that ends TLS, with no public URL, only the page's origin tells.
      const secure = [url.href, request.url, request.headers.get("origin")].some((each) => each?.startsWith("https:"));
      const maxAge = Math.ceil(lifetimeMs / 1000);
      return serialize(nameAt(url), value, { path: "/", httpOnly: true, sameSite: "Strict", secure, maxAge });
    },
  };
}

/** A browser keeps cookies by host alone, so servers on other ports or paths of one host need other names. */
function nameAt({ port, protocol, pathname }: URL): string {
  const path = pathname.replace(/\/+$/, "");
  return `fairlead_${port || (protocol === "https:" ? 443 : 80)}${path && `_${hash("sha256", path).slice(0, 8)}`}`;
}
