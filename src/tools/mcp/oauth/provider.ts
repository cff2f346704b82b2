import type {
  OAuthClientMetadata,
  OAuthClientProvider,
  OAuthTokens,
  StoredOAuthClientInformation,
} from "@modelcontextprotocol/client";
import type { Account } from "./account.ts";
import type { Discovery } from "./discovery.ts";
import type { WayBack } from "./redirect.ts";
import type { Grant, Tokens } from "./token-file.ts";

/** A token is renewed this long before it expires, or half way through a shorter life. */
const EARLY_MS = 60_000;

/**
 * Takes the SDK through one grant: a login if there is a redirect, and otherwise client credentials.
 * It starts with no tokens and keeps all in memory, so an attempt that fails leaves the earlier login as it was.
 */
export class GrantProvider implements OAuthClientProvider {
  readonly sdkLogger = {};
  readonly redirectUrl: string | undefined;
  readonly clientMetadataUrl: string | undefined;
  readonly clientMetadata: OAuthClientMetadata;
  readonly addClientAuthentication: OAuthClientProvider["addClientAuthentication"];
  /** Where the person must go. */
  authorizationUrl: URL | undefined;

  readonly #account: Account;
  readonly #discovery: Discovery;
  readonly #redirect: WayBack | undefined;
  #client: StoredOAuthClientInformation | undefined;
  #verifier = "";

  constructor(account: Account, discovery: Discovery, redirect?: WayBack) {
    this.#account = account;
    this.#discovery = discovery;
    this.#redirect = redirect;
    this.#client = account.ownClient && { ...account.ownClient, issuer: discovery.authority.issuer };
    this.redirectUrl = redirect?.uri;
    this.clientMetadataUrl = account.options.clientMetadataUrl;
    this.addClientAuthentication = account.signAssertion;
    const methods = discovery.authority.token_endpoint_auth_methods_supported ?? ["none"];
    this.clientMetadata = {
      client_name: "Fairlead",
      redirect_uris: redirect ? [redirect.uri] : [],
      grant_types: redirect ? ["authorization_code", "refresh_token"] : ["client_credentials"],
      response_types: ["code"],
      token_endpoint_auth_method: ["none", "client_secret_basic", "client_secret_post"].find((method) =>
        methods.includes(method),
      ),
    };
  }

  /** What is to be stored, once the SDK has got these tokens. */
  grantOf(tokens: OAuthTokens, scope: string | undefined): Grant {
    const { authority, resource } = this.#discovery;
    const client = this.#account.ownClient ? undefined : this.#client;
    return { authority, resource, client, scope, tokens: readTokens(tokens) };
  }

  discoveryState() {
    return this.#discovery.info;
  }

  state(): string {
    return this.#redirect?.state ?? "";
  }

  clientInformation() {
    return this.#client;
  }

  saveClientInformation(client: StoredOAuthClientInformation): void {
    this.#account.access.keepSecrets([client.client_secret]);
    this.#client = client;
  }

  tokens(): undefined {}

  /** Never called: the tokens come from `fetchToken`, which unlike `auth` sends a refused code only once. */
  saveTokens(): void {}

  redirectToAuthorization(url: URL): void {
    this.#account.checkAddress(url);
    this.authorizationUrl = url;
  }

  codeVerifier(): string {
    return this.#verifier;
  }

  saveCodeVerifier(verifier: string): void {
    this.#account.access.keepSecrets([verifier]);
    this.#verifier = verifier;
  }

  prepareTokenRequest(scope?: string): URLSearchParams | undefined {
    return this.#redirect
      ? undefined
      : new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }) });
  }
}

export function readTokens({ access_token: access, refresh_token: refresh, expires_in }: OAuthTokens): Tokens {
  if (!/^[!-~]+$/.test(access)) throw new Error("the access token that was issued cannot be sent in a header");
  const lifeMs = (expires_in ?? 0) * 1000;
  if (!(lifeMs > 0 && Number.isFinite(lifeMs))) return { access, refresh };
  const expiresAt = Date.now() + lifeMs;
  return { access, refresh, expiresAt, renewAt: expiresAt - Math.min(EARLY_MS, lifeMs / 2) };
}
