import type { Principal } from "../core/journal/events.ts";
import type { Role } from "../core/store.ts";

/** Who a request is from. */
export interface Identity {
  principal: Principal;
  roles: readonly Role[];
}

/** What the middleware leaves for a route. */
export interface ServerEnv {
  Variables: { identity: Identity };
}

export type { Log } from "../core/log.ts";

const STATUS = {
  usage: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
} as const;

/** Ends a request with `{ error: { code, message } }`. */
export class Refusal extends Error {
  readonly code: keyof typeof STATUS;
  readonly headers: Record<string, string>;

  constructor(code: Refusal["code"], message: string, headers: Record<string, string> = {}) {
    super(message);
    this.code = code;
    this.headers = headers;
  }

  toResponse(): Response {
    const { code, message, headers } = this;
    return Response.json({ error: { code, message } }, { status: STATUS[code], headers });
  }
}

/** `admin` includes the other roles. */
export function hasRole({ roles }: Identity, role: Role): boolean {
  return roles.includes(role) || roles.includes("admin");
}
