import type { Context, Hono, MiddlewareHandler } from "hono";
import type { AuthSettings } from "../../config/schema-auth.ts";
import { isRecord } from "../../core/json.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type Log, Refusal, type ServerEnv } from "../context.ts";
import { hostCheck, type HostSettings } from "./hosts.ts";
import { identifier } from "./identify.ts";
import { DEFAULT_RATE_LIMIT, type RateLimit, RateLimiter, tooMany } from "./limiter.ts";
import { challenge, metadataRoutes } from "./metadata.ts";
import { Rejection } from "./rejection.ts";

/** For each address. It never holds back a good credential, or one bad client could lock out all behind a proxy. */
const FAILURE_LIMIT: RateLimit = { calls: 60, perMs: 60_000 };

export interface AuthOptions extends HostSettings {
  /** Already checked against its schema. */
  auth?: AuthSettings;
  /** For a principal that has none of its own. */
  rateLimit?: RateLimit;
  log: Log;
}

export interface Auth {
  /** Checks Host and Origin, and answers CORS. It goes before every route. */
  checkHost: MiddlewareHandler<ServerEnv>;
  /** Checks the credential and the rate, and sets `identity`. */
  authenticate: MiddlewareHandler<ServerEnv>;
  /** Protected-resource metadata, which needs no credential. */
  routes: Hono<ServerEnv>;
  /** Whether the credential of a request that is still open, such as a stream, has since been revoked or has expired. */
  hasLapsed(this: void, request: Request): Promise<boolean>;
}

export function createAuth(runtime: Runtime, options: AuthOptions): Auth {
  const { auth = {}, publicUrl, rateLimit = DEFAULT_RATE_LIMIT, log } = options;
  const identify = identifier(runtime, auth, log);
  const requests = new RateLimiter();
  const failures = new RateLimiter();

  function refusalFor(rejection: Rejection, c: Context): Refusal {
    if (rejection.kind === "invalid") {
      const address = addressOf(c);
      const waitMs = failures.take(address, FAILURE_LIMIT);
      if (waitMs > 0) return tooMany("Too many bad credentials have come from this address.", waitMs);
      log("warn", "A credential was refused", { address, reason: rejection.message });
    }
    const headers = { "www-authenticate": challenge(c.req.raw, rejection, auth, publicUrl) };
    return new Refusal("unauthenticated", rejection.message, headers);
  }

  return {
    checkHost: hostCheck(options),
    routes: metadataRoutes(auth, publicUrl),
    async authenticate(c, next) {
      try {
        const identity = await identify(c.req.raw);
        const { principal } = identity;
        // Set first, so that the log can say whose request was one too many.
        c.set("identity", identity);
        requests.admit(principal.id, runtime.internals.principals.of(principal).rateLimit ?? rateLimit);
      } catch (error) {
        if (error instanceof Rejection) return refusalFor(error, c).toResponse();
        if (error instanceof Refusal) return error.toResponse();
        throw error;
      }
      return next();
    },
    hasLapsed: (request) =>
      identify(request).then(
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
