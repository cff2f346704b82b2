import { hash, randomBytes } from "node:crypto";
import { rejectUnknownOptions } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import { type Role, ROLES, type Session } from "../../core/records.ts";
import { checkHolder, isInForce } from "../../runtime/keys.ts";
import { lifetime } from "../../runtime/policy/standing.ts";

export const SESSION_PREFIX = "fls_";
const SESSION_MS = 7 * 86_400_000;
const LINK_MS = 3_600_000;

export interface LinkOptions {
  /** Whom it signs in. */
  principal: string;
  roles: readonly Role[];
  /** How long it may go unused. An hour by default. */
  expiresInMs?: number;
}

/**
 * What a browser must show, both on every request. Cookies are shared between the ports of a host, so any local dev
 * server would be sent a lone cookie; and no other page can send the token, which rules out CSRF. The token alone,
 * which scripts can read, is of no use away from the browser.
 */
export interface Halves {
  /** The page keeps it, and sends it as a bearer token. */
  token: string;
  /** The value of an HttpOnly cookie. */
  cookie: string;
}

/** Whom a session is for. It lapses with `key`, and ends no later than `expiresAt`. */
export type Grant = Pick<Session, "principal" | "key"> & { roles: readonly Role[]; expiresAt?: number };

const secret = () => randomBytes(32).toString("hex");
// The kind is hashed too, so that neither can be passed off as the other.
const linkHash = (code: string) => hash("sha256", JSON.stringify(["link", code]));
const sessionHash = ({ token, cookie }: Halves) => hash("sha256", JSON.stringify(["browser", token, cookie]));

/** The console's sessions and sign-in links. The store has their hashes, so they hold in every process. */
export class Sessions {
  readonly #host: Pick<Host, "store" | "clock">;

  constructor(host: Pick<Host, "store" | "clock">) {
    this.#host = host;
  }

  /** The code cannot be had again. */
  async createLink(options: LinkOptions): Promise<{ code: string; link: Session }> {
    rejectUnknownOptions("signInLink()", options, ["principal", "roles", "expiresInMs"]);
    checkHolder("link", options);
    const { store, clock } = this.#host;
    const { principal, roles, expiresInMs } = options;
    const { createdAt, expiresAt = createdAt + LINK_MS } = lifetime(clock.now(), expiresInMs);
    const link: Session = { kind: "link", principal, roles: inOrder(roles), createdAt, expiresAt };
    const code = secret();
    await store.putSession(linkHash(code), link);
    return { code, link };
  }

  /** Uses a link up. Of two that bring the same code, one gets nothing. */
  async redeem(code: string): Promise<Grant | undefined> {
    const link = await this.#host.store.takeSession(linkHash(code));
    return link && (await this.#holds(link)) ? { principal: link.principal, roles: link.roles } : undefined;
  }

  async start({ roles, expiresAt = Infinity, ...holder }: Grant): Promise<{ halves: Halves; session: Session }> {
    const { store, clock } = this.#host;
    const createdAt = clock.now();
    const session: Session = {
      kind: "browser",
      ...holder,
      roles: inOrder(roles),
      createdAt,
      expiresAt: Math.floor(Math.min(expiresAt, createdAt + SESSION_MS)),
    };
    const halves = { token: SESSION_PREFIX + secret(), cookie: secret() };
    await store.putSession(sessionHash(halves), session);
    return { halves, session };
  }

  /** Their session, unless it has ended or its key has lapsed. */
  async verify(halves: Halves): Promise<Session | undefined> {
    const session = await this.#host.store.session(sessionHash(halves));
    return session && (await this.#holds(session)) ? session : undefined;
  }

  /** Says whether there was one to end. */
  async end(halves: Halves): Promise<boolean> {
    return (await this.#host.store.takeSession(sessionHash(halves))) !== undefined;
  }

  /** The sessions and unused links that still work, oldest first. */
  async list(): Promise<Session[]> {
    const stored = await this.#host.store.sessions();
    return this.#holding(
      stored.map((each) => {
        const { hash: _, ...session } = each;
        return session;
      }),
    );
  }

  /** Ends a principal's sessions and unused links, and gives those that still worked. */
  async signOut(principal: string): Promise<Session[]> {
    const { store } = this.#host;
    const own = (await store.sessions()).filter((session) => session.principal === principal);
    const taken = await Promise.all(own.map((session) => store.takeSession(session.hash)));
    return this.#holding(taken.filter((session) => session !== undefined));
  }

  async #holding(sessions: Session[]): Promise<Session[]> {
    const verdicts = await Promise.all(sessions.map((session) => this.#holds(session)));
    return sessions.filter((_, index) => verdicts[index]);
  }

  async #holds({ expiresAt, key }: Session): Promise<boolean> {
    const { store, clock } = this.#host;
    if (clock.now() >= expiresAt) return false;
    return key === undefined || (await store.keys()).some((each) => each.id === key && isInForce(each, clock.now()));
  }
}

function inOrder(roles: readonly Role[]): Role[] {
  return ROLES.filter((role) => roles.includes(role));
}
