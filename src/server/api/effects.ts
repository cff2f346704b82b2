import { digest } from "../../core/json.ts";
import { Refusal } from "../refusal.ts";
import { ANY_ROLE, requireOther } from "./access.ts";
import { ACTING, following } from "./acting.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";
import type { UndoPlan } from "./types.ts";

/** Settling and undoing. */
export function addEffects(routes: Routes, service: Service): void {
  const { runtime } = service;

  async function planUndo(runId: string, to: string | undefined): Promise<UndoPlan> {
    const reversals = await runtime.planUndo(runId, { to });
    return { reversals, digest: digest(reversals) };
  }

  routes.add(
    {
      ...ACTING,
      id: "settle",
      path: "/v1/calls/{call}/settle",
      summary: "Say whether another principal's write, whose outcome is unknown, happened",
      roles: ["approve"],
      body: requests.settle,
    },
    async ({ identity, params, query, body }) => {
      requireOther(identity, await service.find(identity, "call", params.call), "settle");
      const by = identity.principal.id;
      return service.show(identity, await runtime.settle(params.call, { ...body, ...following(query), by }));
    },
  );

  routes.add(
    {
      id: "previewUndo",
      method: "get",
      path: "/v1/runs/{run}/undo",
      summary: "See what an undo would do, newest effect first",
      roles: ANY_ROLE,
      query: requests.undoQuery,
      reply: replies.undoPlan,
    },
    async ({ identity, params, query }) => planUndo((await service.find(identity, "run", params.run)).id, query.to),
  );

  routes.add(
    {
      ...ACTING,
      id: "undoRun",
      path: "/v1/runs/{run}/undo",
      summary: "Reverse the effects of another principal's run",
      roles: ["approve"],
      body: requests.undo,
    },
    async ({ identity, params, query, body }) => {
      const run = await service.find(identity, "run", params.run);
      requireOther(identity, run, "undo");
      const plan = await planUndo(run.id, body.to);
      if (body.digest !== undefined && body.digest !== plan.digest)
        throw new Refusal("conflict", `The run ${run.id} has changed since that preview. Look at the plan again.`);
      const options = { to: body.to, plan: plan.reversals, by: identity.principal.id, ...following(query) };
      return service.show(identity, await runtime.undo(run.id, options));
    },
  );
}
