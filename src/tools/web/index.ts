import { rejectUnknownOptions } from "../../core/errors.ts";
import type { RateLimit, Rates } from "../../core/shared.ts";
import { type Tool, tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { endpointOf, entryFor } from "../../sandbox/egress/hosts.ts";
import { checkEgressRules, egressSecrets } from "../../sandbox/egress/rules.ts";
import type { EgressRules, ProxyOptions } from "../../sandbox/egress/types.ts";
import { HostLimiter } from "./rate-limit.ts";

export interface WebOptions extends EgressRules, Pick<ProxyOptions, "resolve"> {
  /** The most requests to one host in any window of `perMs`, redirects included. Five a second by default. */
  rateLimit?: RateLimit;
}

/** `web_fetch`, under the same rules as a sandbox's proxy. Throws at once if the options are malformed. */
export function webTools(options: WebOptions): Toolset<Tool> {
  rejectUnknownOptions("webTools()", options, ["allowedHosts", "credentials", "rateLimit", "resolve"]);
  checkEgressRules(options);
  const limit = options.rateLimit ?? { calls: 5, perMs: 1000 };
  const alone = toolsWith(options, new HostLimiter(limit));
  const byCluster = new WeakMap<Rates, typeof alone>();
  return {
    secrets: egressSecrets(options),
    list({ shared }) {
      if (!shared) return alone;
      const tools = byCluster.get(shared.rates) ?? toolsWith(options, new HostLimiter(limit, shared.rates));
      byCluster.set(shared.rates, tools);
      return tools;
    },
  };
}

function toolsWith(options: WebOptions, limiter: HostLimiter): Record<string, Tool> {
  return {
    web_fetch: tool({
      description:
        "Fetch a web page as Markdown. Text and JSON come back as they are. Scripts are not run. " +
        `Allowed hosts: ${options.allowedHosts?.join(", ") || "none"}.`,
      inputSchema: {
        type: "object",
        properties: { url: { type: "string", description: "An http:// or https:// URL" } },
        required: ["url"],
        additionalProperties: false,
      },
      effect: "read",
      destination: ({ url }) => hostOf(url),
      async execute({ url }, context) {
        const [{ EgressPolicy }, { fetchPage }] = await Promise.all([
          import("../../sandbox/egress/policy.ts"),
          import("./fetch.ts"),
        ]);
        return fetchPage(url, new EgressPolicy(options), limiter, context);
      },
    }),
  };
}

/** As `allowedHosts` spells it. */
function hostOf(url: string): string {
  const endpoint = endpointOf(new URL(url));
  if (!endpoint) throw new Error("It is not a web address.");
  return entryFor(endpoint);
}
