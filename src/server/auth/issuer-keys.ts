import { createRemoteJWKSet, customFetch, errors, type JWTVerifyGetKey } from "jose";
import { isSecureUrl, type OidcSettings } from "../../config/schema-auth.ts";
import { causes, messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import type { Log } from "../../core/log.ts";
import { shorten } from "../../core/text.ts";
import { Refusal } from "../refusal.ts";

const TIMEOUT_MS = 5000;
/** The issuer is left alone for this long after it fails, and after it has been asked for its keys. */
const REST_MS = 5000;
const KEYS_MAX_AGE_MS = 600_000;

/** Finds a token's key, fetching the issuer's anew if it is unknown. Throws a 503 `Refusal` if they cannot be had. */
export function issuerKeys({ issuer, jwksUrl }: OidcSettings, log: Log): JWTVerifyGetKey {
  let keys: Promise<JWTVerifyGetKey> | undefined;
  let restsUntil = 0;

  const unavailable = () =>
    new Refusal("unavailable", `The token cannot be checked: the keys of ${issuer} cannot be had. Try again.`, {
      "retry-after": String(REST_MS / 1000),
    });
  const ask = (url: string, init?: RequestInit) =>
    Date.now() < restsUntil
      ? Promise.reject(unavailable())
      : fetch(url, { redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS), ...init });

  async function open(): Promise<JWTVerifyGetKey> {
    return createRemoteJWKSet(new URL(jwksUrl ?? (await discoverJwksUrl(issuer, ask))), {
      timeoutDuration: TIMEOUT_MS,
      cooldownDuration: REST_MS,
      cacheMaxAge: KEYS_MAX_AGE_MS,
      [customFetch]: ask,
    });
  }

  return async (header, token) => {
    try {
      keys ??= open().catch((error: unknown) => {
        keys = undefined;
        throw error;
      });
      const find = await keys;
      return await find(header, token);
    } catch (error) {
      if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys) throw error;
      if (Date.now() >= restsUntil && !(error instanceof Refusal)) {
        restsUntil = Date.now() + REST_MS;
        const cause = shorten(causes(error).map(messageOf).join(": "), 300);
        log("error", "The issuer's keys cannot be had", { issuer, cause });
      }
      throw unavailable();
    }
  };
}

/** By OpenID Connect Discovery, and then by RFC 8414. */
async function discoverJwksUrl(issuer: string, ask: (url: string) => Promise<Response>): Promise<string> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, "");
  const places = [`${path}/.well-known/openid-configuration`, `/.well-known/oauth-authorization-server${path}`];
  const statuses: number[] = [];
  for (const place of places) {
    const response = await ask(origin + place);
    if (response.ok) return jwksUrlIn(await response.json(), issuer);
    statuses.push(response.status);
    await response.body?.cancel();
  }
  throw new Error(`it has no metadata (HTTP ${statuses.join(", ")}). Check \`auth.oidc.issuer\`, or set \`jwksUrl\``);
}

function jwksUrlIn(metadata: unknown, issuer: string): string {
  const { issuer: named, jwks_uri: url } = isRecord(metadata) ? metadata : {};
  if (named !== issuer) {
    throw new Error(`its metadata names the issuer ${JSON.stringify(named)}, which \`auth.oidc.issuer\` must equal`);
  }
  if (typeof url === "string" && isSecureUrl(url) && (url.startsWith("https:") || issuer.startsWith("http:")))
    return url;
  throw new Error("its metadata has no https:// `jwks_uri`. Set `auth.oidc.jwksUrl`");
}
