import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { messageOf } from "../../core/errors.ts";
import { type Endpoint, entryFor, isDefaultPort, isLinkLocal, matches, normalHost } from "./hosts.ts";
import { type ParsedRules, parseRules } from "./rules.ts";
import type { EgressDecision, EgressRules, ProxyOptions } from "./types.ts";

/** `tunnel` is bytes that we pass on unread. `http` and `https` are requests that we make ourselves. */
export type Scheme = "tunnel" | "http" | "https";

/** Leave to connect, to these addresses and no others. */
export interface Route extends Endpoint {
  addresses: readonly string[];
  tls: boolean;
  credentials: Readonly<Record<string, string>>;
}

export type Verdict = { decision: EgressDecision } & (
  | { status: "allowed"; route: Route }
  | { status: "refused" | "unresolved"; message: string }
);

const LOOPBACK = ["127.0.0.1", "::1"];

/** Decides where a request may go. It opens no connection. */
export class EgressPolicy {
  readonly #rules: ParsedRules;
  readonly #resolve: (host: string) => Promise<string[]>;

  constructor(options: EgressRules & Pick<ProxyOptions, "resolve">) {
    this.#rules = parseRules(options);
    this.#resolve = options.resolve?.bind(options) ?? systemResolve;
  }

  get allowsLocalhost(): boolean {
    return this.#rules.allowed.some(({ host, wildcard }) => host === "localhost" && !wildcard);
  }

  allow(endpoint: Endpoint): void {
    if (!isLinkLocal(endpoint.host) && !this.#lists(endpoint))
      this.#rules.allowed.push({ ...endpoint, wildcard: false });
  }

  /** Never rejects. An allowed name is resolved once, and any other is not resolved at all. */
  async decide(wanted: Endpoint, scheme: Scheme): Promise<Verdict> {
    const { host } = wanted;
    // A credential does not cross the internet in the clear, so its request moves to the HTTPS port.
    const ports = scheme === "http" && wanted.port === 80 ? [80, 443] : [wanted.port];
    const credentials = scheme === "tunnel" ? {} : this.#credentialsFor(host, ports);
    const secret = Object.keys(credentials).length > 0;
    const port = secret && ports.includes(443) ? 443 : wanted.port;
    const target = { host, port };
    if (!this.#lists(target)) return refusal(target, "is not an allowed host", target);

    const decision = { ...target, allowed: true };
    let found: string[];
    try {
      found = await this.#addressesOf(host);
    } catch (error) {
      return { status: "unresolved", decision, message: `${host} could not be resolved: ${messageOf(error)}` };
    }
    const [first] = found;
    if (first === undefined) return { status: "unresolved", decision, message: `${host} has no address.` };
    const open = await publicAmong(found);
    const addresses = found.filter(
      (address) => host === "localhost" || open.includes(address) || this.#lists({ host: address, port }),
    );
    if (addresses.length === 0) {
      return refusal(target, `resolves to ${first}, which is not a public address`, { host: first, port });
    }
    const tls = scheme === "https" || (secret && (isDefaultPort(port) || open.length > 0));
    return { status: "allowed", decision, route: { ...target, addresses, tls, credentials } };
  }

  #lists(endpoint: Endpoint): boolean {
    return this.#rules.allowed.some((pattern) => matches(pattern, endpoint));
  }

  #credentialsFor(host: string, ports: number[]): Record<string, string> {
    const matching = this.#rules.credentials.filter(({ pattern }) =>
      ports.some((port) => matches(pattern, { host, port })),
    );
    return Object.fromEntries(matching.flatMap(({ headers }) => Object.entries(headers)));
  }

  async #addressesOf(host: string): Promise<string[]> {
    if (isIP(host)) return [host];
    if (host === "localhost") return LOOPBACK;
    // Anything but an address would be resolved again, unchecked, on connecting.
    return (await this.#resolve(host)).flatMap((address) => (isIP(address) ? (normalHost(address) ?? []) : []));
  }
}

function refusal(target: Endpoint, why: string, missing: Endpoint): Verdict {
  const line = `"sandbox": { "allowedHosts": ["${entryFor(missing)}"] }`;
  const message = `${entryFor(target)} ${why}. To allow it, the user can add this to the config: ${line}`;
  return { status: "refused", message, decision: { ...target, allowed: false, reason: message } };
}

async function publicAmong(addresses: string[]): Promise<string[]> {
  const { default: ipaddr } = await import("ipaddr.js");
  // Only 2000::/3 is global. The library calls unassigned and IPv4-compatible addresses unicast too.
  const isGlobal = (address: string) => isIP(address) === 4 || /^[23][\da-f]{3}:/.test(address);
  return addresses.filter((address) => isGlobal(address) && ipaddr.parse(address).range() === "unicast");
}

async function systemResolve(host: string): Promise<string[]> {
  return (await lookup(host, { all: true })).map(({ address }) => address);
}
