import { parseEnv } from "node:util";
import type { Env } from "../../../config/config.ts";
import { isRecord } from "../../../core/json.ts";
import { credentialsOf, isCredentialName } from "../../../tools/mcp/credentials.ts";
import { holdsSecret } from "../../../tools/memory/secrets.ts";

const REFERENCE = /\$\{[^{}]*\}/g;
/** `USE_AUTH=true` is a switch. */
const SWITCH = /^(true|false|yes|no|on|off|none|\d)?$/i;
const SCHEME = /^(bearer|basic|token)\s+(?=\S+$)/i;
/** As in a variable that holds a JSON object of headers. */
const EMBEDDED = /\bbearer\s+\S{8}|"\w*(token|secret|password|key)"\s*:\s*"[^"]{8}/i;
/** As in a connection string, or a command line that is one piece of text. */
const INLINE = /(?<=; ?(?:password|pwd)=)[^;]+|(?<=\s--[\w-]{0,40}(?:token|secret|password|key)[= ])[^\s;"']{8,}/gi;

/**
 * A server's entry with each literal credential replaced by a variable, and the values of the new variables.
 * One of `known` is used again only for the same value, since the environment would win over .env.
 */
export function moveCredentials(server: string, entry: Record<string, unknown>, known: Env) {
  const variables: Record<string, string> = {};

  function referenceTo(value: string, hint: string): string {
    const words = `${server}_${hint}`.toUpperCase().match(/[A-Z\d]+/g) ?? [];
    const plain = words.join("_").replace(/^(?![A-Z])/, "MCP_");
    // The config redacts a variable by its name.
    const base = isCredentialName(plain) ? plain : `${plain}_SECRET`;
    for (let count = 1; ; count++) {
      const name = count === 1 ? base : `${base}_${count}`;
      const held = variables[name] ?? known[name];
      if (held === undefined) variables[name] = value;
      if (held === undefined || held === value) return `\${${name}}`;
    }
  }

  function conceal(text: string, name: string, found: string[]): string {
    const isLiteral = (value: string) => !value.includes("${") && !SWITCH.test(value) && text.includes(value);
    // Of `Bearer x`, only the `x` moves.
    const secrets = [...found, ...(text.match(INLINE) ?? [])]
      .map((value) => value.replace(SCHEME, ""))
      .filter(isLiteral);
    if (secrets.length === 0) {
      const isEvident = EMBEDDED.test(text) || holdsSecret(text, { redact: (same) => same.toWellFormed() });
      return isEvident && !text.includes("${") ? referenceTo(text, name) : text;
    }
    const escaped = secrets.toSorted((a, b) => b.length - a.length).map((each) => each.replace(/\W/g, "\\$&"));
    // Only where it stands as a value: a password may also be the name of its database.
    const pattern = new RegExp(`(?<=^|[\\s:=]|://)(${escaped.join("|")})(?=$|[\\s@&#;])`, "g");
    return text.replace(pattern, (secret) => referenceTo(secret, name));
  }

  function visit(value: unknown, key: string, parent: string): unknown {
    if (isRecord(value))
      return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, visit(each, name, key)]));
    if (Array.isArray(value)) {
      return value.map((each: unknown, index) => {
        if (typeof each !== "string") return each;
        const before = String(value[index - 1] ?? "");
        const flag = /^--[\w-]+$/.test(before) ? before : "";
        const name = /^([\w-]+)(?:=|:(?!\/\/))/.exec(each)?.[1] ?? (flag || "arg");
        return conceal(each, name, credentialsOf({ command: "", args: [flag, parsable(each)] }));
      });
    }
    if (typeof value !== "string") return value;
    const found =
      parent === "headers"
        ? credentialsOf({ url: "http://host", headers: { [key]: value } })
        : credentialsOf({ command: "", env: { [key]: parsable(value) } });
    return conceal(value, key, found);
  }

  const moved = Object.entries(entry).map(([key, value]) => [key, visit(value, key, "")] as const);
  return { entry: Object.fromEntries(moved), variables };
}

/** A URL with a variable for its port does not parse. */
function parsable(text: string): string {
  return text.includes("://") ? text.replace(REFERENCE, "0") : text;
}

/** The line of a .env file that gives exactly this value, if any can. */
export function dotenvLine(name: string, value: string): string | undefined {
  if (/[\r\0]/.test(value) || !value.isWellFormed()) return undefined;
  const quotes = ["'", '"', "`"].filter((quote) => !value.includes(quote));
  return quotes.map((quote) => `${name}=${quote}${value}${quote}`).find((line) => parseEnv(line)[name] === value);
}
