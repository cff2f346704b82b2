import { isIP } from "node:net";

/** `host` is in the spelling that `normalHost` gives. */
export interface Endpoint {
  host: string;
  port: number;
}

export interface HostPattern {
  host: string;
  /** Matches every name under `host`, and not `host` itself. */
  wildcard: boolean;
  /** Without one, the default ports. */
  port: number | undefined;
}

export const isDefaultPort = (port: number): boolean => port === 80 || port === 443;

/** The one spelling of a name or an address: lower-case ASCII, no trailing dot, no brackets, IPv4 in dotted decimal. */
export function normalHost(text: string): string | undefined {
  const bracketed = isIP(text) === 6 ? `[${text}]` : text;
  if (!/^(\[[\da-f:.]+\]|[^\s/\\?#@:]+)$/i.test(bracketed)) return undefined;
  const host = URL.parse(`http://${bracketed}`)?.hostname.replace(/\.$/, "");
  if (host === undefined) return undefined;
  if (host.startsWith("[")) return unmapped(host.slice(1, -1));
  return host.length <= 253 && /^[\w-]+(\.[\w-]+)*$/.test(host) ? host : undefined;
}

/** An IPv4-mapped address reaches the IPv4 host, so it is judged as that. */
function unmapped(address: string): string {
  const groups = /^::ffff:([\da-f]+):([\da-f]+)$/.exec(address)?.slice(1);
  if (!groups) return address;
  return groups.flatMap((group) => [parseInt(group, 16) >> 8, parseInt(group, 16) & 255]).join(".");
}

export function parsePattern(text: string): HostPattern | undefined {
  const [, star, name = "", digits] = /^(\*\.)?(\[.*\]|[^:]*)(?::(\d{1,5}))?$/.exec(text) ?? [];
  const host = normalHost(name);
  const port = digits === undefined ? undefined : Number(digits);
  if (host === undefined || (star && isIP(host))) return undefined;
  if (port !== undefined && (port < 1 || port > 65_535)) return undefined;
  return { host, wildcard: star !== undefined, port };
}

export function matches(pattern: HostPattern, { host, port }: Endpoint): boolean {
  if (pattern.port === undefined ? !isDefaultPort(port) : pattern.port !== port) return false;
  return pattern.wildcard ? host.endsWith(`.${pattern.host}`) : host === pattern.host;
}

/** Cloud machines serve their credentials at such addresses, and AWS also at one that is not link-local. */
export function isLinkLocal(host: string): boolean {
  return isIP(host) !== 0 && /^(169\.254\.|fe[89ab][\da-f]:|fd00:ec2:)/.test(host);
}

export const bracket = (host: string): string => (host.includes(":") ? `[${host}]` : host);

/** The `allowedHosts` entry that matches an endpoint. */
export function entryFor({ host, port }: Endpoint): string {
  return isDefaultPort(port) ? bracket(host) : `${bracket(host)}:${port}`;
}

/** Where an `http:` or `https:` URL leads. Any other URL leads nowhere. */
export function endpointOf(url: URL): Endpoint | undefined {
  if (url.protocol !== "http:" && url.protocol !== "https:") return undefined;
  const host = normalHost(url.hostname);
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  return host === undefined || port === 0 ? undefined : { host, port };
}
