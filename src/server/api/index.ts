import type { Hono } from "hono";
import type { ServerEnv } from "../identity.ts";
import { addAgents } from "./agents.ts";
import { addApprovals } from "./approvals.ts";
import { addArtifacts } from "./artifacts.ts";
import { addDiff } from "./diff.ts";
import { addEffects } from "./effects.ts";
import { addEvents } from "./events.ts";
import { addInbox } from "./inbox.ts";
import { Routes } from "./route.ts";
import { addRuns } from "./runs.ts";
import { type ApiOptions, Service } from "./service.ts";
import { addSpend } from "./spend.ts";
import { addTools } from "./tools.ts";
import { addTriggers } from "./triggers.ts";
import { addWaits } from "./waits.ts";

const GROUPS = [
  addRuns,
  addEvents,
  addArtifacts,
  addDiff,
  addInbox,
  addWaits,
  addEffects,
  addApprovals,
  addAgents,
  addTools,
  addSpend,
  addTriggers,
];

const HEAD = {
  openapi: "3.1.0",
  info: { title: "Fairlead", version: "1", description: "Start agents' runs, follow them, and decide what they ask." },
  security: [{ bearer: [] }],
};

/** The routes under /v1, which need an `identity`, and their OpenAPI document. */
export function createApi(
  options: ApiOptions,
  addMore: (routes: Routes) => void,
): { routes: Hono<ServerEnv>; service: Service; document(publicUrl: URL): object } {
  const service = new Service(options);
  const routes = new Routes(options.limits.bodyBytes);
  for (const add of [...GROUPS, addMore]) add(routes, service);
  const { app } = routes;
  app.openAPIRegistry.registerComponent("securitySchemes", "bearer", {
    type: "http",
    scheme: "bearer",
    description: "An API key, or a JWT from the configured issuer.",
  });
  let document: object | undefined;
  return {
    routes: app,
    service,
    document: ({ href }) => ({
      ...(document ??= app.getOpenAPI31Document(HEAD)),
      servers: [{ url: href.replace(/\/+$/, "") }],
    }),
  };
}
