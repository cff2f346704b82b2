import { unescape } from "node:querystring";
import { BUILT_IN_PROVIDERS } from "./built-in.ts";
import type { Providers } from "./config.ts";

export type Env = Readonly<Record<string, string | undefined>>;

/** Whether a header or a query parameter of this name is likely to hold a credential. */
export function isCredentialName(name: string): boolean {
  return /auth|key|token|secret|password|cookie|credential|signature/i.test(name);
}

/** Every credential that a provider could be sent, so that it can be redacted. */
export function providerSecrets(providers: Providers, env: Env): string[] {
  const builtIn = Object.values(BUILT_IN_PROVIDERS).flatMap(({ keyVariables, baseUrlVariable }) => [
    ...keyVariables.map((variable) => env[variable]),
    ...secretsInUrl(baseUrlVariable && env[baseUrlVariable]),
  ]);
  const configured = Object.values(providers).flatMap(({ apiKey, baseUrl, client = {}, headers = {} }) => [
    apiKey,
    ...keysOf(client),
    ...secretsInUrl(baseUrl),
    ...credentialsAmong(Object.entries(headers)).flatMap((value) => [value, value.replace(/^\s*\w+ +/, "")]),
  ]);
  return [...new Set([...builtIn, ...configured].flatMap((secret) => secret?.trim() || []))];
}

/** The user and password of a URL, encoded for `Authorization: Basic`. */
export function basicCredentials({ username, password }: URL): string | undefined {
  return username || password ? Buffer.from(unescape(`${username}:${password}`)).toString("base64") : undefined;
}

/** Where the SDKs' clients keep a key that is fixed. One that they fetch as they go is out of reach. */
function keysOf(client: object): string[] {
  const values = ["apiKey", "authToken"].map((name): unknown => Reflect.get(client, name));
  return values.filter((value) => typeof value === "string");
}

function secretsInUrl(text = ""): (string | undefined)[] {
  const url = URL.parse(text);
  if (!url) return [];
  const secret = url.password || url.username;
  return [secret, unescape(secret), basicCredentials(url), ...credentialsAmong([...url.searchParams])];
}

function credentialsAmong(entries: [string, string][]): string[] {
  return entries.filter(([name]) => isCredentialName(name)).map(([, value]) => value);
}
