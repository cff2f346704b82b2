import type { Run } from "../../core/journal/view.ts";
import type { Identity } from "../identity.ts";
import { ANY_ROLE, requireOwner } from "./access.ts";
import { ACTING, following } from "./acting.ts";
import { pageOfRuns } from "./paging.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";

export function addRuns(routes: Routes, service: Service): void {
  const { runtime, runSlots } = service;

  /** Gives input that may set a resting run going again. */
  async function wake(identity: Identity, run: Run, work: (onEvent: () => void) => Promise<Run>): Promise<Run> {
    const addsNone = async () => run.status === "running";
    return service.show(identity, await runSlots.admit(run.principal ?? identity.principal, addsNone, work));
  }

  routes.add(
    {
      ...ACTING,
      id: "startRun",
      path: "/v1/runs",
      summary: "Start a run",
      roles: ["run"],
      headers: requests.startHeaders,
      body: requests.start,
      status: 201,
    },
    async ({ identity, query, headers, body: { agent: name, prompt, ...given } }) => {
      const agent = service.agentNamed(name);
      service.checkLimits(identity, agent, given.limits);
      const { principal } = identity;
      const idempotencyKey = headers["idempotency-key"];
      const isRepeat = async () =>
        idempotencyKey !== undefined && runtime.internals.hasStarted(principal, idempotencyKey);
      const options = { ...given, ...following(query), principal, idempotencyKey, workspace: true } as const;
      const run = await runSlots.admit(principal, isRepeat, (onEvent) =>
        runtime.run(agent, prompt, { ...options, onEvent }),
      );
      return service.show(identity, run);
    },
  );

  routes.add(
    {
      id: "listRuns",
      method: "get",
      path: "/v1/runs",
      summary: "List runs, newest first",
      roles: ANY_ROLE,
      query: requests.runQuery,
      reply: replies.pageOf(replies.run),
    },
    ({ identity, query }) => pageOfRuns(service, identity, query),
  );

  routes.add(
    { id: "getRun", method: "get", path: "/v1/runs/{run}", summary: "Read a run", roles: ANY_ROLE, reply: replies.run },
    async ({ identity, params }) => {
      const root = await service.find(identity, "run", params.run);
      return service.show(identity, root.id === params.run ? root : await runtime.get(params.run));
    },
  );

  routes.add(
    {
      ...ACTING,
      id: "sendMessage",
      path: "/v1/runs/{run}/messages",
      summary: "Send a run a message",
      roles: ["run"],
      body: requests.message,
    },
    async ({ identity, params, query, body: { message, ...given } }) => {
      const run = await service.find(identity, "run", params.run);
      requireOwner(identity, run, "send a message to");
      service.checkLimits(identity, run.agent, given.limits);
      return wake(identity, run, (onEvent) =>
        runtime.send(run.id, message, { ...given, ...following(query), onEvent }),
      );
    },
  );

  routes.add(
    {
      ...ACTING,
      id: "signalRun",
      path: "/v1/runs/{run}/signals",
      summary: "Tell a run of an outside event",
      roles: ["run"],
      body: requests.signal,
    },
    async ({ identity, params, query, body: { name, value, key } }) => {
      const run = await service.find(identity, "run", params.run);
      requireOwner(identity, run, "signal");
      const by = identity.principal.id;
      return wake(identity, run, (onEvent) =>
        runtime.signal(run.id, name, value, { key, by, ...following(query), onEvent }),
      );
    },
  );

  routes.add(
    {
      ...ACTING,
      id: "resumeRun",
      path: "/v1/runs/{run}/resume",
      summary: "Carry on a run that stopped or failed",
      roles: ["run"],
      body: requests.resume,
    },
    async ({ identity, params, query, body }) => {
      const run = await service.find(identity, "run", params.run);
      requireOwner(identity, run, "resume");
      service.checkLimits(identity, run.agent, body.limits);
      return wake(identity, run, (onEvent) => runtime.resume(run.id, { ...body, ...following(query), onEvent }));
    },
  );

  routes.add(
    {
      ...ACTING,
      id: "cancelRun",
      path: "/v1/runs/{run}/cancel",
      summary: "Cancel a run",
      roles: ["run"],
      body: requests.reason,
    },
    async ({ identity, params, query, body }) => {
      const run = await service.find(identity, "run", params.run);
      requireOwner(identity, run, "cancel");
      const by = identity.principal.id;
      return service.show(identity, await runtime.cancel(run.id, { ...body, ...following(query), by }));
    },
  );
}
