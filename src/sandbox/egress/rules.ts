import { isIP } from "node:net";
import { FairleadError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { HEADER_NAME } from "../../core/text.ts";
import { endpointOf, entryFor, type HostPattern, parsePattern } from "./hosts.ts";
import type { EgressRules } from "./types.ts";

export interface ParsedRules {
  allowed: HostPattern[];
  /** Least specific first, with header names in lower case. */
  credentials: { pattern: HostPattern; headers: Record<string, string> }[];
}

const FRAMING_HEADERS = new Set(["host", "connection", "content-length", "transfer-encoding", "upgrade"]);

/** Throws a `usage` error that names the first bad entry. It never quotes a credential. */
export function checkEgressRules(rules: EgressRules): void {
  parseRules(rules);
}

/** Each credential, and also its token alone where it has a scheme in front, as in `Bearer TOKEN`. */
export function egressSecrets({ credentials = {} }: EgressRules): string[] {
  const values = Object.values(credentials).flatMap((headers) => Object.values(headers));
  return [...new Set(values.flatMap((value) => [value, value.trim().replace(/^[a-z-]+ +/i, "")]))];
}

export function parseRules({ allowedHosts = [], credentials = {} }: EgressRules): ParsedRules {
  if (!Array.isArray(allowedHosts)) throw usage('`allowedHosts` must be a list, such as ["example.com"].');
  if (!isRecord(credentials)) throw usage("`credentials` must be an object from hosts to headers.");
  return {
    allowed: allowedHosts.map((entry: unknown) => readPattern("allowedHosts", entry)),
    credentials: Object.entries(credentials)
      .map(([entry, headers]) => ({ pattern: readPattern("credentials", entry), headers: readHeaders(entry, headers) }))
      .toSorted((a, b) => specificity(a.pattern) - specificity(b.pattern)),
  };
}

/** Of two patterns that match one host, the exact one has the longer name. */
const specificity = ({ host, port }: HostPattern) => host.length * 2 + (port === undefined ? 0 : 1);

function readPattern(where: string, entry: unknown): HostPattern {
  if (typeof entry !== "string") throw usage(`Each entry of \`${where}\` must be text, such as "example.com".`);
  const pattern = parsePattern(entry);
  if (pattern) return pattern;
  const shown = entry.replace(/[^/]*@/, "");
  throw usage(`\`${where}\` has "${shown}", which ${faultOf(entry)}`);
}

function faultOf(entry: string): string {
  if (isIP(entry) === 6) return `needs brackets. Write "[${entry}]".`;
  if (entry.includes("*")) return 'is not a host pattern. A wildcard goes before a domain, as in "*.example.com".';
  if (/^[\d.:a-f]+\/\d+$/i.test(entry)) return "is a range. List each address by itself.";
  const url = /[/@]/.test(entry) ? URL.parse(entry.includes("://") ? entry : `http://${entry}`) : null;
  const endpoint = url && endpointOf(url);
  if (endpoint) return `is a URL. Write only its host: "${entryFor(endpoint)}".`;
  return 'is not a host. Write it as "example.com", "*.example.com" or "127.0.0.1:8123", with a port from 1 to 65535.';
}

function readHeaders(entry: string, headers: unknown): Record<string, string> {
  const where = `\`credentials\` for "${entry}"`;
  if (!isRecord(headers)) throw usage(`${where} must be headers, such as { "Authorization": "Bearer ..." }.`);
  const read = Object.entries(headers).map(([name, value]): [string, string] => {
    if (!HEADER_NAME.test(name)) {
      throw usage(`${where} has a header name with a space or a separator. Write { "Name": "value" }.`);
    }
    if (FRAMING_HEADERS.has(name.toLowerCase())) throw usage(`${where} cannot set \`${name}\`. Remove that header.`);
    if (typeof value !== "string" || !/^[\t -~]+$/.test(value)) {
      throw usage(`${where} needs one line of ASCII text for \`${name}\`. Is it empty, or does it end in a newline?`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(read);
}

const usage = (message: string) => new FairleadError("usage", message);
