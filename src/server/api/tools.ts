import { GATEWAY_AGENT } from "../../config/gateway.ts";
import type { Offer } from "../../core/gate/offer.ts";
import { mayReach } from "../../runtime/policy/outages.ts";
import { describeTools, type ToolInfo } from "../../runtime/agents/tool-info.ts";
import { toolPrefix } from "../../tools/names.ts";
import { createToolIndex } from "../../tools/search/index.ts";
import { ANY_ROLE } from "./access.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";
import type { ServerHealth } from "./types.ts";

const MAX_MATCHES = 50;

/** An agent's tools and servers, and how each tool has done. */
export function addTools(routes: Routes, service: Service): void {
  const { runtime } = service;
  const { internals } = runtime;

  routes.add(
    {
      id: "listTools",
      method: "get",
      path: "/v1/agents/{agent}/tools",
      summary: "List or search the tools that an agent has when it acts for you",
      roles: ANY_ROLE,
      query: requests.toolQuery,
      reply: replies.toolList,
    },
    async ({ identity, params, query: { search = "" } }) => {
      const isGateway = params.agent === GATEWAY_AGENT && internals.registry.has(GATEWAY_AGENT);
      const agent = isGateway ? GATEWAY_AGENT : service.agentNamed(params.agent);
      const offer = await internals.catalog(agent, identity.principal, { isProbe: search === "" });
      const tools = describeTools(offer.catalog, internals.registry.get(agent).policy ?? {});

      const disabled = Object.entries(service.disabledServers)
        .filter(([name]) => !isGateway || !service.gatewayTools || mayReach(service.gatewayTools, name))
        .map(([name, problem]): ServerHealth => ({ name, status: "disabled", tools: 0, problem }));
      const only = internals.principals.of(identity.principal).tools;
      const servers = [...healthIn(offer), ...disabled].filter((server) => !only || isKnownTo(only, server));
      const show = (text: string) => service.showText(identity, text);
      return {
        items: search.trim() === "" ? tools : matches(tools, search.trim()),
        warnings: (only ? ownOutages(offer, only) : offer.warnings).map(show),
        servers: servers
          .map((server) => ({ ...server, problem: server.problem && show(server.problem) }))
          .toSorted((a, b) => (a.name < b.name ? -1 : 1)),
      };
    },
  );

  routes.add(
    {
      id: "listToolStats",
      method: "get",
      path: "/v1/tools/stats",
      summary: "List how each tool has done, in every run",
      roles: ["approve"],
      reply: replies.listOf(replies.toolStats),
    },
    async () => ({ items: await runtime.toolStats() }),
  );
}

function healthIn({ servers, catalog }: Offer): ServerHealth[] {
  const names = [...new Set(catalog.entries.values())].map(({ originalName }) => originalName);
  return [...servers].map(([name, problem]) => {
    const prefix = toolPrefix(name);
    const tools = names.filter((each) => each.startsWith(prefix)).length;
    return { name, status: problem === undefined ? "up" : "down", tools, problem };
  });
}

/** A pattern such as `*_read` could match a tool of any server, and is no reason to be told of them all. */
function isKnownTo(patterns: readonly string[], { name, tools }: Pick<ServerHealth, "name" | "tools">): boolean {
  return (
    tools > 0 || patterns.some((pattern) => pattern === "*" || (!pattern.startsWith("*") && mayReach([pattern], name)))
  );
}

/** Other warnings do not say which server they are about, and may name one that the principal is kept from. */
function ownOutages({ outages }: Offer, patterns: readonly string[]): string[] {
  return outages
    .filter(({ server }) => server === undefined || isKnownTo(patterns, { name: server, tools: 0 }))
    .map(({ message }) => message);
}

/** The search's best, and then any other tool whose name holds the text, as it does while a word is half typed. */
function matches(tools: ToolInfo[], text: string): ToolInfo[] {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  const ranked = createToolIndex(tools)
    .search(text, MAX_MATCHES)
    .flatMap(({ name }) => byName.get(name) ?? []);
  return [...new Set([...ranked, ...tools.filter(({ name }) => name.toLowerCase().includes(text.toLowerCase()))])];
}
