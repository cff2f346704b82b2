import { type AddClientAuthentication, createPrivateKeyJwtAuth } from "@modelcontextprotocol/client";
import type { ServerAccess } from "./access.ts";
import type { OAuthOptions, OAuthTarget } from "./options.ts";
import { AccessRefusal } from "./refusal.ts";
import { type Grant, TokenFile } from "./token-file.ts";

const REQUEST_TIMEOUT_MS = 20_000;
const MAX_RESPONSE_BYTES = 1024 * 1024;

/** Our standing with one server: who we are to it, where its tokens are kept, and where credentials may be sent. */
export class Account {
  readonly access: ServerAccess;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly options: OAuthOptions;
  readonly file: TokenFile;

  constructor(access: ServerAccess, { url, headers = {}, oauth }: OAuthTarget) {
    this.access = access;
    this.url = new URL(url);
    this.headers = headers;
    this.options = oauth || {};
    this.file = new TokenFile(access, this.url, this.options);
  }

  /** It gets tokens by itself, with no person. */
  get isMachine(): boolean {
    return this.options.grant === "client_credentials";
  }

  /** The client that the config names. */
  get ownClient(): Grant["client"] {
    const { clientId, clientSecret } = this.options;
    return clientId === undefined ? undefined : { client_id: clientId, client_secret: clientSecret };
  }

  get signAssertion(): AddClientAuthentication | undefined {
    const { clientId = "", privateKey, algorithm: alg = "RS256" } = this.options;
    if (privateKey === undefined) return undefined;
    return createPrivateKeyJwtAuth({ issuer: clientId, subject: clientId, privateKey: privateKey.trim(), alg });
  }

  /** Throws unless the address is HTTPS. Only a server on this machine, or the config, may lead to this machine. */
  checkAddress(address: string | URL): void {
    const url = new URL(address);
    const isLocal = isLoopback(url);
    if (url.protocol !== "https:" && !(isLocal && url.protocol === "http:")) {
      throw new AccessRefusal(`OAuth needs HTTPS, which ${url.protocol}//${url.host} does not use.`);
    }
    if (isLocal && !isLoopback(this.url) && url.origin !== URL.parse(this.options.issuer ?? "")?.origin) {
      const fix = "If that is its authorization server, name it in `oauth.issuer`.";
      throw new AccessRefusal(`The server is remote, but points to ${url.origin}, on this machine. ${fix}`);
    }
  }

  /** For metadata and tokens: bounded in time and size. The configured headers go only to the server's own origin. */
  readonly fetch = async (address: string | URL, init: RequestInit = {}): Promise<Response> => {
    this.checkAddress(address);
    const headers = new Headers(new URL(address).origin === this.url.origin ? this.headers : {});
    for (const [name, value] of new Headers(init.headers)) headers.set(name, value);
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
    const response = await fetch(address, { ...init, headers, redirect: "manual", signal });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_RESPONSE_BYTES) throw new Error(`${new URL(address).origin} sent a reply of more than 1 MiB`);
      chunks.push(chunk);
    }
    return new Response(size > 0 ? Buffer.concat(chunks) : null, response);
  };
}

function isLoopback({ hostname }: URL): boolean {
  return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\]|(.+\.)?localhost\.?)$/.test(hostname);
}
