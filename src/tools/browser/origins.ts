import { isIP } from "node:net";
import { ToolError } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { endpointOf, entryFor, type HostPattern, isLinkLocal, matches } from "../../sandbox/egress/hosts.ts";
import { parseRules } from "../../sandbox/egress/rules.ts";
import type { EgressDecision, EgressProxy, EgressRules } from "../../sandbox/egress/types.ts";

export const BLANK = "about:blank";
const MAX_NOTED = 200;

/** The origin of a web address, and nothing for any other. */
export function originOf(address: string): string | undefined {
  const origin = URL.parse(address)?.origin;
  return origin?.startsWith("http") ? origin : undefined;
}

/** What a model wrote, as a web address. With no scheme it is HTTPS, but for an IP address or `localhost`. */
export function parseAddress(given: string): URL {
  const written = given.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(written);
  const host = URL.parse(`http://${written}`)?.hostname ?? "";
  const scheme = host === "localhost" || host.startsWith("[") || isIP(host) ? "http" : "https";
  const url = hasScheme || !/^[/.]/.test(written) ? URL.parse(hasScheme ? written : `${scheme}://${written}`) : null;
  const endpoint = url && endpointOf(url);
  if (!url || !endpoint) {
    const message = `\`${shorten(written, 200)}\` is not a web address. Give a whole one that starts with http:// or https://.`;
    throw new ToolError(message, { kind: "input" });
  }
  if (url.username !== "" || url.password !== "")
    throw new ToolError("An address cannot have a user name or a password in it.", { kind: "input" });
  return url;
}

/** Where one browser may go: the hosts of the rules, and the origins that were approved for its run. */
export class Origins {
  readonly #listed: HostPattern[];
  readonly #approved = new Set<string>();
  /** By host. Each is put on record or named to the model once. */
  readonly #decisions = new Map<string, EgressDecision>();
  readonly #told = new Set<string>();
  #lastRefusal: EgressDecision | undefined;

  constructor({ allowedHosts }: EgressRules) {
    this.#listed = parseRules({ allowedHosts }).allowed;
  }

  /** Takes in what the run's journal has, which an earlier process may have put there. */
  recall(context: ToolContext): void {
    for (const { key, value } of context.facts("state")) {
      if (key === keyOf(context) && typeof value === "string") this.#approved.add(value);
    }
  }

  isOpen(url: URL): boolean {
    const endpoint = endpointOf(url);
    return this.#approved.has(url.origin) || this.#listed.some((pattern) => endpoint && matches(pattern, endpoint));
  }

  /** Throws if no approval could open it. */
  checkAskable(url: URL): void {
    if (isLinkLocal(endpointOf(url)?.host ?? ""))
      throw new ToolError(`${url.host} is a link-local address, which no approval opens.`, { kind: "permission" });
  }

  async approve({ origin }: URL, context: ToolContext): Promise<void> {
    await context.record({ type: "state", key: keyOf(context), value: origin });
    this.#approved.add(origin);
  }

  applyTo(proxy: EgressProxy): void {
    for (const endpoint of [...this.#approved].map((origin) => endpointOf(new URL(origin)))) {
      if (endpoint) proxy.allow(endpoint);
    }
  }

  readonly onDecision = (decision: EgressDecision): void => {
    if (!decision.allowed) this.#lastRefusal = decision;
    const key = `${decision.allowed} ${entryFor(decision)}`;
    if (!this.#told.has(key) && this.#decisions.size < MAX_NOTED) this.#decisions.set(key, decision);
  };

  /** Journals the hosts newly reached, and gives those newly refused. A page chose them, so they are not denials. */
  async takeRefusals(context: ToolContext): Promise<EgressDecision[]> {
    const decisions = [...this.#decisions.values()];
    for (const key of this.#decisions.keys()) this.#told.add(key);
    this.#decisions.clear();
    const reached = decisions.filter(({ allowed }) => allowed);
    await Promise.all(reached.map((decision) => context.record({ type: "egress", ...decision })));
    return decisions.filter(({ allowed }) => !allowed);
  }

  /** Why the proxy has just refused this address, which Chromium does not pass on for HTTPS. */
  refusalOf(url: URL): string | undefined {
    const { host, port } = endpointOf(url) ?? {};
    const refusal = this.#lastRefusal;
    return refusal && refusal.host === host && refusal.port === port ? refusal.reason : undefined;
  }

  /** A new page has its refusals named afresh. */
  forgetRefusals(): void {
    for (const key of this.#told) if (key.startsWith("false")) this.#told.delete(key);
  }
}

const keyOf = ({ runId }: ToolContext) => `browser origin of ${runId}`;
