import type { Run } from "../../core/journal/view.ts";
import type { ApproveOptions } from "../../runtime/runtime.ts";
import { Refusal } from "../refusal.ts";
import { ANY_ROLE, requireOther } from "./access.ts";
import { ACTING, following } from "./acting.ts";
import { pageOfRuns } from "./paging.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";
import type { OpenWait } from "./types.ts";

function openWaitsOf({ id, principal, waits }: Run): OpenWait[] {
  return waits.map((wait) => ({ ...wait, rootRunId: id, principal }));
}

export function addWaits(routes: Routes, service: Service): void {
  const { runtime } = service;

  routes.add(
    {
      id: "listWaits",
      method: "get",
      path: "/v1/waits",
      summary: "List open waits, those of the newest run first",
      roles: ANY_ROLE,
      query: requests.waitQuery,
      reply: replies.pageOf(replies.openWait),
    },
    async ({ identity, query }) => {
      const { items, next } = await pageOfRuns(service, identity, { ...query, hasOpenWait: true });
      return { items: items.flatMap(openWaitsOf), next };
    },
  );

  routes.add(
    {
      id: "getWait",
      method: "get",
      path: "/v1/waits/{wait}",
      summary: "Read an open wait",
      roles: ANY_ROLE,
      reply: replies.openWait,
    },
    async ({ identity, params }) => {
      const run = await service.find(identity, "wait", params.wait);
      const wait = openWaitsOf(run).find(({ id }) => id === params.wait);
      if (wait) return wait;
      throw new Refusal("conflict", `The wait ${params.wait} is no longer open. Its run is ${run.id}.`);
    },
  );

  routes.add(
    {
      ...ACTING,
      id: "approve",
      path: "/v1/waits/{wait}/approve",
      summary: "Approve another principal's call",
      roles: ["approve"],
      body: requests.approve,
    },
    async ({ identity, params, query, body }) => {
      const run = await service.find(identity, "wait", params.wait);
      const by = identity.principal.id;
      const wait = run.waits.find(({ id }) => id === params.wait);
      requireOther(identity, run, "approve", wait?.kind === "approval" ? wait.approvers : undefined);
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the runtime checks conditions
      const when = body.when as ApproveOptions["when"];
      return service.show(identity, await runtime.approve(params.wait, { ...body, when, ...following(query), by }));
    },
  );

  routes.add(
    {
      ...ACTING,
      id: "deny",
      path: "/v1/waits/{wait}/deny",
      summary: "Deny a call, or decline a question",
      roles: ANY_ROLE,
      body: requests.reason,
    },
    async ({ identity, params, query, body }) => {
      await service.find(identity, "wait", params.wait);
      const by = identity.principal.id;
      return service.show(identity, await runtime.deny(params.wait, { ...body, ...following(query), by }));
    },
  );

  routes.add(
    {
      ...ACTING,
      id: "answer",
      path: "/v1/waits/{wait}/answer",
      summary: "Answer a question",
      roles: ANY_ROLE,
      body: requests.answer,
    },
    async ({ identity, params, query, body }) => {
      await service.find(identity, "wait", params.wait);
      const by = identity.principal.id;
      return service.show(identity, await runtime.answer(params.wait, body.value, { ...following(query), by }));
    },
  );
}
