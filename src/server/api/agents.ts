import { GATEWAY_AGENT } from "../../config/gateway.ts";
import { ANY_ROLE } from "./access.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";

/** What a caller is, and what it can use. */
export function addAgents(routes: Routes, service: Service): void {
  const { registry } = service.runtime.internals;
  const reading = { method: "get", roles: ANY_ROLE } as const;

  routes.add(
    { ...reading, id: "whoAmI", path: "/v1/me", summary: "Read your principal and roles", reply: replies.identity },
    async ({ identity: { principal, roles } }) => ({ principal, roles }),
  );

  routes.add(
    {
      ...reading,
      id: "listAgents",
      path: "/v1/agents",
      summary: "List the agents that can be started",
      query: requests.agentQuery,
      reply: replies.listOf(replies.agent),
    },
    async ({ query }) => {
      const names = [...service.agents, ...(query.all && registry.has(GATEWAY_AGENT) ? [GATEWAY_AGENT] : [])];
      return {
        items: names.map((name) => ({
          name,
          limits: registry.get(name).limits ?? {},
          canStart: name !== GATEWAY_AGENT,
        })),
      };
    },
  );
}
