import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Log } from "../../core/log.ts";
import { PRIVATE_HEADERS } from "../api/route.ts";
import { readJson } from "../body.ts";
import type { Identity, ServerEnv } from "../identity.ts";
import { Refusal } from "../refusal.ts";
import type { Limiter } from "./cluster-limiter.ts";
import type { SessionCookie } from "./cookie.ts";
import { bearerIn, type Identify } from "./identify.ts";
import { tooMany } from "./limiter.ts";
import { Rejection } from "./rejection.ts";
import { type Grant, type Halves, SESSION_PREFIX, type Sessions } from "./sessions.ts";

const PATH = "/console/session";
/** As much as a header could carry. */
const BODY_BYTES = 16_384;
/** Each sign-in leaves a row in the store for a week. */
const SIGN_IN_LIMIT = { calls: 60, perMs: 60_000 };

// Whoever reads these may know nothing of keys or of the command.
const ASK = "Ask whoever runs this server for a new";
const BAD_LINK = `This sign-in link has been used already, or has expired. ${ASK} one.`;
const BAD_TOKEN = `That key is not recognised, or no longer works. Check that you copied all of it. ${ASK} one if you did.`;
const NO_ROLE = "Your account has no access to this server. Ask whoever runs it to give you a role.";
const ENDED = `You are no longer signed in. ${ASK} link, or sign in with a key.`;

const proofSchema = z.union([z.strictObject({ code: z.string() }), z.strictObject({ token: z.string().trim() })]);

interface Parts {
  sessions: Sessions;
  signIns: Limiter;
  cookie: SessionCookie;
  identify: Identify;
  /** Counts a bad credential, and words the reply. */
  refusalFor(this: void, rejection: Rejection, c: Context): Refusal;
  log: Log;
}

export interface SignIn {
  /** They start and end a session, and need no other credential. */
  routes: Hono<ServerEnv>;
  /** Whose session a request shows. Throws a `Rejection`. */
  identify(request: Request): Promise<Identity>;
}

export function createSignIn({ sessions, signIns, cookie, identify, refusalFor, log }: Parts): SignIn {
  function halvesIn(request: Request): Halves | undefined {
    const [token, value] = [bearerIn(request), cookie.read(request)];
    return token === undefined || value === undefined ? undefined : { token, cookie: value };
  }

  async function endSessionOf(request: Request): Promise<boolean> {
    const halves = halvesIn(request);
    return halves !== undefined && sessions.end(halves);
  }

  async function grantByLink(code: string): Promise<Grant> {
    const grant = await sessions.redeem(code);
    if (!grant) throw new Rejection("invalid", BAD_LINK);
    return grant;
  }

  async function grantByToken(token: string): Promise<Grant> {
    // Or a session could be made to last for ever.
    if (token.startsWith(SESSION_PREFIX)) throw new Rejection("invalid", BAD_TOKEN);
    const { identity, ...limits } = await identify(token).catch((error: unknown) => {
      throw error instanceof Rejection ? new Rejection("invalid", BAD_TOKEN, { cause: error }) : error;
    });
    const { principal, roles } = identity;
    if (roles.length === 0) throw new Rejection("invalid", NO_ROLE);
    // A JWT is let in for a few seconds past its end.
    if ((limits.expiresAt ?? Infinity) <= Date.now()) throw new Rejection("invalid", BAD_TOKEN);
    const waitMs = await signIns.take(principal.id, SIGN_IN_LIMIT);
    if (waitMs > 0) throw tooMany("You have signed in too many times in the last minute.", waitMs);
    return { principal: principal.id, roles, ...limits };
  }

  const routes = new Hono<ServerEnv>();

  routes.post(PATH, async (c) => {
    const request = c.req.raw;
    const proof = proofSchema.safeParse(await readJson(request, BODY_BYTES)).data;
    if (!proof) throw new Refusal("usage", "Send either `code`, from a link, or `token`, an API key or a JWT.");
    const grant = await ("code" in proof ? grantByLink(proof.code) : grantByToken(proof.token)).catch(
      (error: unknown) => Promise.reject(error instanceof Rejection ? refusalFor(error, c) : error),
    );
    const { halves, session } = await sessions.start(grant);
    // Its cookie is about to be replaced.
    await endSessionOf(request);
    const { principal: id, roles, key, createdAt, expiresAt } = session;
    log("info", "A session was started", { principal: id, by: "code" in proof ? "link" : (key ?? "jwt") });
    const reply = { token: halves.token, principal: { id }, roles, expiresAt: new Date(expiresAt).toISOString() };
    const setCookie = cookie.header(request, halves.cookie, expiresAt - createdAt);
    return c.json(reply, 200, { ...PRIVATE_HEADERS, "set-cookie": setCookie });
  });

  routes.delete(PATH, async (c) => {
    // A page with an old token must not take away the cookie of a newer session.
    if (await endSessionOf(c.req.raw)) c.header("set-cookie", cookie.header(c.req.raw, "", 0));
    return c.body(null, 204);
  });

  return {
    routes,
    async identify(request) {
      const halves = halvesIn(request);
      const session = halves && (await sessions.verify(halves));
      if (!session) throw new Rejection("invalid", halves ? ENDED : `${ENDED} The browser must allow cookies.`);
      return { principal: { id: session.principal }, roles: session.roles };
    },
  };
}
