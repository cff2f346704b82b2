import type { Context, Hono, MiddlewareHandler } from "hono";
import type { AuthSettings } from "../../config/schema-auth.ts";
import { messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { Log } from "../../core/log.ts";
import type { RateLimit } from "../../core/shared.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import type { Identity, ServerEnv } from "../identity.ts";
import { Refusal } from "../refusal.ts";
import { limiterOn } from "./cluster-limiter.ts";
import { sessionCookie } from "./cookie.ts";
import { hostCheck, type HostSettings } from "./hosts.ts";
import { bearerIn, identifier } from "./identify.ts";
import { DEFAULT_RATE_LIMIT, overLimit, RateLimiter, tooMany } from "./limiter.ts";
import { challenge, metadataRoutes } from "./metadata.ts";
import { Rejection } from "./rejection.ts";
import { SESSION_PREFIX, Sessions } from "./sessions.ts";
import { createSignIn } from "./sign-in.ts";

/** For each address. It never holds back a good credential, or one bad client could lock out all behind a proxy. */
const FAILURE_LIMIT: RateLimit = { calls: 60, perMs: 60_000 };

export interface AuthOptions extends HostSettings {
  /** Already checked against its schema. */
  auth?: AuthSettings;
  /** For a principal that has none of its own. */
  rateLimit?: RateLimit;
  /** Whether the console's sessions are accepted. */
  hasSessions?: boolean;
  log: Log;
}

export interface Auth {
  /** Checks Host and Origin, and answers CORS. It goes before every route. */
  checkHost: MiddlewareHandler<ServerEnv>;
  /** Checks the credential and the rate, and sets `identity`. */
  authenticate: MiddlewareHandler<ServerEnv>;
  /** Protected-resource metadata, which needs no credential. */
  routes: Hono<ServerEnv>;
  /** Where the console signs in and out. */
  sessionRoutes: Hono<ServerEnv>;
  /** Whether the credential of a request that is still open, such as a stream, has since been revoked or has expired. */
  hasLapsed(this: void, request: Request): Promise<boolean>;
}

export function createAuth(runtime: Runtime, options: AuthOptions): Auth {
  const { auth = {}, publicUrl, rateLimit = DEFAULT_RATE_LIMIT, hasSessions = false, log } = options;
  const identify = identifier(runtime, auth, log);
  const sessions = new Sessions(runtime.internals.host);
  const { store } = runtime.internals.host;
  const signIns = limiterOn(store, "sign-ins");
  const signIn = createSignIn({ sessions, signIns, cookie: sessionCookie(publicUrl), identify, refusalFor, log });
  const requests = limiterOn(store, "requests");
  const failures = new RateLimiter();

  async function identityOf(request: Request, takesSessions: boolean): Promise<Identity> {
    const token = bearerIn(request);
    if (!token?.startsWith(SESSION_PREFIX)) return (await identify(token)).identity;
    if (!hasSessions) throw new Rejection("invalid", "The console is off, and its sessions with it. Use an API key.");
    if (!takesSessions)
      throw new Rejection("invalid", "A session of the console is good only under /v1. Use an API key.");
    return signIn.identify(request);
  }

  function refusalFor(rejection: Rejection, c: Context): Refusal {
    if (rejection.kind === "invalid") {
      const address = addressOf(c);
      const waitMs = failures.take(address, FAILURE_LIMIT);
      if (waitMs > 0) return tooMany("Too many bad credentials have come from this address.", waitMs);
      log("warn", "A credential was refused", { address, reason: messageOf(rejection.cause ?? rejection) });
    }
    const headers = { "www-authenticate": challenge(c.req.raw, rejection, auth, publicUrl) };
    return new Refusal("unauthenticated", rejection.message, headers);
  }

  return {
    checkHost: hostCheck(options),
    routes: metadataRoutes(auth, publicUrl),
    sessionRoutes: signIn.routes,
    async authenticate(c, next) {
      try {
        const identity = await identityOf(c.req.raw, c.req.path.startsWith("/v1/"));
        const { principal } = identity;
        // Set first, so that the log can say whose request was one too many.
        c.set("identity", identity);
        const limit = runtime.internals.principals.of(principal).rateLimit ?? rateLimit;
        const waitMs = await requests.take(principal.id, limit);
        if (waitMs > 0) throw overLimit(principal.id, limit, waitMs);
      } catch (error) {
        if (error instanceof Rejection) return refusalFor(error, c).toResponse();
        if (error instanceof Refusal) return error.toResponse();
        throw error;
      }
      return next();
    },
    hasLapsed: (request) =>
      identityOf(request, true).then(
        () => false,
        (error: unknown) => error instanceof Rejection,
      ),
  };
}

/** The peer's, where Node's server gives it. A forwarded address is only the caller's word. */
function addressOf({ env }: { env: unknown }): string {
  const socket = isRecord(env) && isRecord(env.incoming) ? env.incoming.socket : undefined;
  return isRecord(socket) && typeof socket.remoteAddress === "string" ? socket.remoteAddress : "unknown";
}
