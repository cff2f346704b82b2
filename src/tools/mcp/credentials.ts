import { egressSecrets } from "../../sandbox/egress/rules.ts";
import { oauthSecrets } from "./oauth/options.ts";
import type { McpServerOptions } from "./options.ts";

const CREDENTIAL_WORD =
  /(token|secret|password|passwd|passphrase|apikey|accesskey|privatekey)$|^(key|pass|pat|auth|authorization|bearer|credentials?|cookie|signature|sig|jwt|dsn)$/;
/** `TOKEN_FILE` and `AUTH_URL` say where a credential is, and are not one. */
const DESCRIBING_WORD = /^(file|path|dir|url|uri|endpoint|host|port|name|user|username|type|mode|method|sock|header)$/;
/** Redacting these would garble results, and hide nothing. */
const PLAIN_HEADER = /^(accept(-.+)?|content-type|user-agent|origin|.+-version)$/i;

/** Whether a variable, flag or query parameter of this name is likely to hold a credential. */
export function isCredentialName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[a-z]+/g);
  if (!words || DESCRIBING_WORD.test(words.at(-1) ?? "")) return false;
  return words.some((word, index) => CREDENTIAL_WORD.test(word) || (word === "pwd" && index > 0));
}

/** Everything in a server's options that must not reach a journal, a log or a model. */
export function credentialsOf(options: McpServerOptions): string[] {
  if ("url" in options) {
    return [
      ...inUrl(options.url),
      ...Object.entries(requestHeaders(options)).flatMap(inHeader),
      ...oauthSecrets(options.oauth),
    ];
  }
  const args = options.args ?? [];
  return [
    ...Object.entries(options.env ?? {}).flatMap(inSetting),
    ...egressSecrets(options.sandbox ?? {}),
    ...args.flatMap((arg, index) => {
      const flag = args[index - 1] ?? "";
      const [, name, value = ""] = /^([\w-]+)(?:=|:(?!\/\/))(.*)$/s.exec(arg) ?? [];
      if (name !== undefined && inSetting([name, value]).length > 0) return inSetting([name, value]);
      return flag.startsWith("--") && !flag.includes("=") && !arg.startsWith("-") ? inSetting([flag, arg]) : inUrl(arg);
    }),
  ];
}

/** The configured headers. A user and password in the URL become basic authentication, since `fetch` refuses them there. */
export function requestHeaders({ url, headers }: Extract<McpServerOptions, { url: string }>): Record<string, string> {
  const { username, password } = new URL(url);
  const isAuthorized = Object.keys(headers ?? {}).some((name) => name.toLowerCase() === "authorization");
  if (isAuthorized || (username === "" && password === "")) return { ...headers };
  const basic = Buffer.from(`${decode(username)}:${decode(password)}`).toString("base64");
  return { ...headers, authorization: `Basic ${basic}` };
}

function inHeader([name, value]: [string, string]): string[] {
  return PLAIN_HEADER.test(name) ? [] : withToken(value);
}

function inSetting([name, value]: [string, string]): string[] {
  return [...(isCredentialName(name) ? withToken(value) : []), ...inUrl(value)];
}

/** A value such as `Bearer x`, and the `x` alone. */
function withToken(value: string): string[] {
  const token = /^\w+\s+(\S+)$/.exec(value.trim())?.[1];
  return token === undefined ? [value.trim()] : [value.trim(), token];
}

function inUrl(text: string): string[] {
  const url = URL.parse(text);
  if (!url?.host) return [];
  const query = [...url.searchParams].filter(([name]) => isCredentialName(name)).map(([, value]) => value);
  // A user with no password is a token.
  const secret = url.password || (url.protocol.startsWith("http") ? url.username : "");
  return [secret, decode(secret), ...query].filter((value) => value !== "");
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
