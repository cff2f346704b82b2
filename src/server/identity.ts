import type { Principal } from "../core/journal/events.ts";
import type { Role } from "../core/records.ts";

/** Who a request is from. */
export interface Identity {
  principal: Principal;
  roles: readonly Role[];
}

/** What the middleware leaves for a route. */
export interface ServerEnv {
  Variables: { identity: Identity };
}

/** `admin` includes the other roles. */
export function hasRole({ roles }: Identity, role: Role): boolean {
  return roles.includes(role) || roles.includes("admin");
}
