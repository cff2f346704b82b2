import type { OidcSettings } from "../../config/schema-auth.ts";
import { isRecord } from "../../core/json.ts";
import { type Role, ROLES } from "../../core/records.ts";
import type { Identity } from "../identity.ts";

/** Keeps whoever an issuer vouches for apart from the principals of API keys. */
const PRINCIPAL_PREFIX = "oidc:";
const EVERYONE = "*";
const DEFAULT_ROLES = { run: ["fairlead:run"], approve: ["fairlead:approve"], admin: ["fairlead:admin"] };

/** Who a verified token is from, or else the problem with it. */
export function identityIn(claims: Record<string, unknown>, settings: OidcSettings): Identity | string {
  const { principalClaim = "sub", rolesClaim, roles = DEFAULT_ROLES } = settings;
  const subject = claimAt(claims, principalClaim);
  if (typeof subject !== "string" || !/^[^\p{C}\p{Zl}\p{Zp}]{1,255}$/u.test(subject)) {
    return `its \`${principalClaim}\` claim, which names the principal, is not one line of 1 to 255 characters`;
  }
  if (principalClaim === "email" && (claims.email_verified === false || claims.email_verified === "false")) {
    return "its `email` is not verified";
  }
  const held = rolesClaim === undefined ? scopesIn(claims) : [claimAt(claims, rolesClaim)].flat();
  const isGiven = (role: Role) => roles[role]?.some((value) => value === EVERYONE || held.includes(value));
  return { principal: { id: PRINCIPAL_PREFIX + subject }, roles: ROLES.filter(isGiven) };
}

/** The scope that an MCP client should ask for. Never one that approves: a client asks for all that it is told of. */
export function scopeToRun({ rolesClaim, roles = DEFAULT_ROLES }: OidcSettings): string | undefined {
  const stronger = [...(roles.approve ?? []), ...(roles.admin ?? [])];
  if (rolesClaim !== undefined || roles.run?.includes(EVERYONE)) return undefined;
  return roles.run?.find((scope) => /^[!#-[\]-~]+$/.test(scope) && !stronger.includes(scope));
}

function scopesIn({ scope, scp }: Record<string, unknown>): string[] {
  return [scope, scp].flat().flatMap((each) => (typeof each === "string" ? each.split(" ") : []));
}

/** A whole name comes before a path, since some issuers name their claims with URLs. */
function claimAt(claims: Record<string, unknown>, name: string): unknown {
  const steps = Object.hasOwn(claims, name) ? [name] : name.split(".");
  return steps.reduce<unknown>((at, step) => (isRecord(at) && Object.hasOwn(at, step) ? at[step] : undefined), claims);
}
