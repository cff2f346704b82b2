import { FairleadError, rejectUnknownOptions } from "../../../core/errors.ts";

export const GRANTS = ["authorization_code", "client_credentials"] as const;
export const ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"] as const;

export interface OAuthOptions {
  /** `authorization_code`, the default, needs a person to log in. `client_credentials` needs none. */
  grant?: (typeof GRANTS)[number];
  /** Each principal links an account of their own, and none is shared. */
  perPrincipal?: boolean;
  /** Of a client that is already registered. */
  clientId?: string;
  clientSecret?: string;
  /** A PKCS #8 key in PEM, with which the client signs an assertion in place of sending a secret. */
  privateKey?: string;
  /** Of `privateKey`. RS256 by default. */
  algorithm?: (typeof ALGORITHMS)[number];
  /** A client ID metadata document that you host. It is used where the authorization server takes them. */
  clientMetadataUrl?: string;
  /** Asked for in place of those that the server suggests. */
  scopes?: readonly string[];
  /** The only authorization server that may be used. */
  issuer?: string;
  /** Where the browser is sent after a login. By default, /callback on a free port of 127.0.0.1. */
  redirectUri?: string;
  /** Tokens are kept in its `oauth` folder. `.fairlead` in the working folder by default. */
  stateDir?: string;
  /** The config that names the server, for the command that errors advise. */
  configFile?: string;
}

/** Only `forPrincipal` sets `principal`: it is no option of a user's. */
export type AccountOptions = OAuthOptions & { principal?: string };

/** What OAuth needs to know of an HTTP server. */
export interface OAuthTarget {
  url: string;
  headers?: Readonly<Record<string, string>>;
  oauth?: OAuthOptions | false;
}

const TEXT_KEYS = [
  "clientId",
  "clientSecret",
  "privateKey",
  "clientMetadataUrl",
  "issuer",
  "redirectUri",
  "stateDir",
  "configFile",
] as const;

export function isPerPrincipal<Server extends object>(
  server: Server & Partial<OAuthTarget>,
): server is Server & OAuthTarget & { oauth: OAuthOptions } {
  return typeof server.oauth === "object" && server.oauth.perPrincipal === true;
}

/** The same server, reached with one principal's account. */
export function forPrincipal<Server extends { oauth: OAuthOptions }>(server: Server, principal: string): Server {
  return { ...server, oauth: { ...server.oauth, principal } };
}

/** RFC 6749, section 3.3. */
export function isScope(text: unknown): boolean {
  return typeof text === "string" && /^[!#-[\]-~]{1,500}$/.test(text);
}

/** A server that is given an Authorization of its own is never signed in to. */
export function hasOwnAuthorization({ url, headers = {} }: OAuthTarget): boolean {
  const { username = "", password = "" } = URL.parse(url) ?? {};
  return username + password !== "" || Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
}

/** Whether a person can have signed in to the server. */
export function mayHaveLogin(server: object & Partial<OAuthTarget>): boolean {
  const { url, headers, oauth } = server;
  if (url === undefined || oauth === false || oauth?.grant === "client_credentials") return false;
  return !hasOwnAuthorization({ url, headers });
}

export function oauthSecrets(oauth: OAuthTarget["oauth"]): string[] {
  const { clientId, clientSecret, privateKey } = oauth || {};
  // The pair is what basic authentication encodes.
  return [clientSecret, clientSecret && `${clientId}:${clientSecret}`, privateKey].flatMap((value) => value || []);
}

/** Throws a usage error, which shows no value. */
export function checkOAuthOptions(where: string, target: OAuthTarget): void {
  const { oauth } = target;
  if (oauth === undefined || oauth === false) return;
  rejectUnknownOptions(`${where}: \`oauth\``, oauth, [...TEXT_KEYS, "grant", "algorithm", "scopes", "perPrincipal"]);
  const problem = problemWith(oauth) ?? (hasOwnAuthorization(target) ? conflictIn(oauth) : undefined);
  if (problem) throw new FairleadError("usage", `${where} ${problem}.`);
}

function conflictIn({ perPrincipal, clientId, clientMetadataUrl }: OAuthOptions): string | undefined {
  if (perPrincipal) return "has both `oauth.perPrincipal` and an Authorization that all would share. Remove one";
  if (clientId ?? clientMetadataUrl) return "has both an `oauth` client and an Authorization of its own. Remove one";
  return undefined;
}

function problemWith(oauth: OAuthOptions): string | undefined {
  const { grant, clientId, clientSecret, privateKey, algorithm, clientMetadataUrl, scopes, issuer, redirectUri } =
    oauth;
  const needs = (key: string, what: string) => `needs \`oauth.${key}\` to be ${what}`;
  const blank = TEXT_KEYS.find((key) => oauth[key] !== undefined && !(typeof oauth[key] === "string" && oauth[key]));
  if (blank) return needs(blank, "text that is not empty");
  if (grant !== undefined && !GRANTS.includes(grant)) return needs("grant", GRANTS.join(" or "));
  if (![undefined, true, false].includes(oauth.perPrincipal)) return needs("perPrincipal", "true or false");
  if (oauth.perPrincipal && grant === "client_credentials") {
    return "cannot have `oauth.perPrincipal` with client credentials, which are one account for all";
  }
  if (algorithm !== undefined && !ALGORITHMS.includes(algorithm)) {
    return needs("algorithm", `one of ${ALGORITHMS.join(", ")}`);
  }
  if (scopes !== undefined && !(Array.isArray(scopes) && scopes.every(isScope))) {
    return needs("scopes", "a list of scopes, with no spaces or quotes in them");
  }
  if (clientSecret && privateKey) return "takes `oauth.clientSecret` or `oauth.privateKey`, but not both";
  if ((clientSecret || privateKey) && !clientId) return "needs the `oauth.clientId` that its secret or key belongs to";
  if (grant === "client_credentials" && !clientSecret && !privateKey) {
    return "needs `oauth.clientId`, with `oauth.clientSecret` or `oauth.privateKey`, for client credentials";
  }
  if (privateKey && !privateKey.includes("-----BEGIN PRIVATE KEY-----")) {
    return needs("privateKey", "a PKCS #8 key in PEM, which `openssl pkcs8 -topk8 -nocrypt` makes");
  }
  if (issuer && !/^https?:$/.test(URL.parse(issuer)?.protocol ?? "")) return needs("issuer", "an https:// URL");
  if (clientMetadataUrl && !(URL.canParse(clientMetadataUrl) && /^https:\/\/[^/?#]+\/[^?#]/.test(clientMetadataUrl))) {
    return needs("clientMetadataUrl", "an https:// URL with a path");
  }
  if (
    redirectUri &&
    !(URL.canParse(redirectUri) && /^http:\/\/(127\.0\.0\.1|localhost)(:\d+)?(\/[^#]*)?$/.test(redirectUri))
  ) {
    return needs("redirectUri", 'on this machine, as in "http://127.0.0.1:8976/callback"');
  }
  return undefined;
}
