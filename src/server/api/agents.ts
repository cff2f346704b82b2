import { ANY_ROLE } from "./access.ts";
import * as replies from "./replies.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";

/** What a caller is, and what it can use. */
export function addAgents(routes: Routes, service: Service): void {
  const { runtime } = service;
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
      reply: replies.listOf(replies.agent),
    },
    async () => ({
      items: service.agents.map((name) => ({
        name,
        limits: runtime.internals.registry.get(name).limits ?? {},
        canStart: true,
      })),
    }),
  );

  routes.add(
    {
      ...reading,
      id: "listTools",
      path: "/v1/agents/{agent}/tools",
      summary: "List the tools that an agent has when it acts for you",
      reply: replies.toolList,
    },
    async ({ identity, params }) => {
      const listed = await runtime.tools(service.agentNamed(params.agent), { principal: identity.principal });
      return {
        items: listed.tools,
        warnings: listed.warnings.map((each) => service.showText(identity, each)),
        servers: [],
      };
    },
  );
}
