import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type OAuthServerInfo,
} from "@modelcontextprotocol/client";
import type { Account } from "./account.ts";
import { isScope } from "./options.ts";
import { AccessRefusal } from "./refusal.ts";
import type { Challenge, Grant } from "./token-file.ts";

const MAX_SCOPES = 200;

export interface Discovery extends Pick<Grant, "authority" | "resource"> {
  info: OAuthServerInfo;
  /** The config's, or else those that the server suggests. */
  scopes: readonly string[];
}

export function scopesIn(text: string | undefined): string[] {
  return (text ?? "").split(/\s+/).filter(isScope).slice(0, MAX_SCOPES);
}

export function readChallenge({ headers }: Response): Challenge & { error?: string } {
  // The SDK reads only a header that starts with the scheme, but a server may offer others first.
  const bearer = /(?:^|,)\s*(Bearer\s.*)/i.exec(headers.get("www-authenticate") ?? "")?.[1] ?? "";
  const found = extractWWWAuthenticateParams(new Response(null, { headers: { "www-authenticate": bearer } }));
  return { scope: found.scope, resourceMetadataUrl: found.resourceMetadataUrl?.href, error: found.error };
}

/** Finds the server's authorization server. Throws if it is not one that this account's credentials may go to. */
export async function discover(account: Account, challenge: Challenge, earlier?: Grant): Promise<Discovery> {
  const { url, options, access } = account;
  account.checkAddress(url);
  const info = await findAuthorizationServer(account, challenge);
  const { authorizationServerUrl, authorizationServerMetadata: metadata, resourceMetadata } = info;
  // Servers of 2025-03-26 may publish nothing, and have their endpoints at fixed paths. For no other is that guessed.
  if (!metadata && (resourceMetadata || challenge.resourceMetadataUrl || account.isMachine)) {
    throw new Error(`no metadata of an authorization server was found at ${authorizationServerUrl}`);
  }
  const { issuer = authorizationServerUrl, token_endpoint = new URL("/token", issuer).href } = metadata ?? {};
  const bound = options.issuer ?? (account.ownClient && earlier?.authority.issuer);
  if (bound !== undefined && !isSameIssuer(bound, issuer)) {
    const fix = options.issuer ? "change `oauth.issuer`" : `run \`${access.command("logout")}\` first`;
    throw new AccessRefusal(
      `The server names ${access.describe(issuer)} as its authorization server, but its client belongs to ${bound}. If the move is expected, ${fix}.`,
    );
  }
  account.checkAddress(token_endpoint);
  const resource = resourceMetadata?.resource;
  if (resource !== undefined && !checkResourceAllowed({ requestedResource: url, configuredResource: resource })) {
    throw new AccessRefusal(`The server asks for a token meant for ${access.describe(resource)}. Check its \`url\`.`);
  }
  const suggested = scopesIn(challenge.scope ?? resourceMetadata?.scopes_supported?.join(" "));
  return {
    info,
    authority: { ...metadata, issuer, token_endpoint },
    resource,
    scopes: options.scopes?.length ? options.scopes : suggested,
  };
}

export function isSameIssuer(one: string, other: string): boolean {
  return one.replace(/\/$/, "") === other.replace(/\/$/, "");
}

/** A server may list several, of which the config's `issuer` picks one. It also stands in where none is listed. */
async function findAuthorizationServer(account: Account, challenge: Challenge): Promise<OAuthServerInfo> {
  const { url, options, fetch: fetchFn } = account;
  const resourceMetadataUrl = URL.parse(challenge.resourceMetadataUrl ?? "") ?? undefined;
  if (resourceMetadataUrl) account.checkAddress(resourceMetadataUrl);
  const info = await discoverOAuthServerInfo(url, { resourceMetadataUrl, fetchFn });
  const { issuer } = options;
  if (issuer === undefined || isSameIssuer(issuer, info.authorizationServerUrl)) return info;
  const listed = info.resourceMetadata?.authorization_servers ?? [issuer];
  const chosen = listed.find((each) => isSameIssuer(each, issuer));
  if (chosen === undefined) return info;
  const authorizationServerMetadata = await discoverAuthorizationServerMetadata(chosen, { fetchFn });
  return { ...info, authorizationServerUrl: chosen, authorizationServerMetadata };
}
