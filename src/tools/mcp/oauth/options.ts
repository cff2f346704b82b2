import { FairleadError, rejectUnknownOptions } from "../../../core/errors.ts";

export const GRANTS = ["authorization_code", "client_credentials"] as const;
export const ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"] as const;

export interface OAuthOptions {
  /** `authorization_code`, the default, needs a person to log in. `client_credentials` needs none. */
  grant?: (typeof GRANTS)[number];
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

/** RFC 6749, section 3.3. */
export function isScope(text: unknown): boolean {
  return typeof text === "string" && /^[!#-[\]-~]{1,500}$/.test(text);
}

/** A server that is given an Authorization of its own is never signed in to. */
export function hasOwnAuthorization({ url, headers = {} }: OAuthTarget): boolean {
  const { username = "", password = "" } = URL.parse(url) ?? {};
  return username + password !== "" || Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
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
  rejectUnknownOptions(`${where}: \`oauth\``, oauth, [...TEXT_KEYS, "grant", "algorithm", "scopes"]);
  const problem =
    problemWith(oauth) ??
    (hasOwnAuthorization(target) && (oauth.clientId ?? oauth.clientMetadataUrl) !== undefined
      ? "has both an `oauth` client and an Authorization of its own. Remove one"
      : undefined);
  if (problem) throw new FairleadError("usage", `${where} ${problem}.`);
}

function problemWith(oauth: OAuthOptions): string | undefined {
  const { grant, clientId, clientSecret, privateKey, algorithm, clientMetadataUrl, scopes, issuer, redirectUri } =
    oauth;
  const needs = (key: string, what: string) => `needs \`oauth.${key}\` to be ${what}`;
  const blank = TEXT_KEYS.find((key) => oauth[key] !== undefined && !(typeof oauth[key] === "string" && oauth[key]));
  if (blank) return needs(blank, "text that is not empty");
  if (grant !== undefined && !GRANTS.includes(grant)) return needs("grant", GRANTS.join(" or "));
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
