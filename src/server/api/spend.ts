import { dayOf } from "../../core/clock.ts";
import { Refusal } from "../refusal.ts";
import { ANY_ROLE, listedPrincipal } from "./access.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";
import type { DayRange } from "./types.ts";

const DAY_MS = 86_400_000;
const DEFAULT_DAYS = 30;
const MAX_DAYS = 366;

/** What has been spent, and what may still be. */
export function addSpend(routes: Routes, service: Service): void {
  const { internals } = service.runtime;
  const { store, clock } = internals.host;
  const reading = { method: "get", roles: ANY_ROLE } as const;

  routes.add(
    {
      ...reading,
      id: "listSpend",
      path: "/v1/spend",
      summary: "List what was spent, by UTC day, agent, model and principal",
      query: requests.spendQuery,
      reply: replies.listOf(replies.spendRow),
    },
    async ({ identity, query }) => ({
      items: await store.spend({ ...daysOf(query, clock.now()), principal: listedPrincipal(identity, undefined) }),
    }),
  );

  routes.add(
    {
      ...reading,
      id: "getBudget",
      path: "/v1/runs/{run}/budget",
      summary: "List the limits on a run's tree, and how much of each is spent",
      reply: replies.listOf(replies.budgetLine),
    },
    async ({ identity, params }) => ({
      items: await internals.budget((await service.find(identity, "run", params.run)).id),
    }),
  );
}

function daysOf(given: DayRange, now: number): Required<DayRange> {
  const { to = dayOf(now), from = dayOf(Date.parse(to) - (DEFAULT_DAYS - 1) * DAY_MS) } = given;
  const days = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
  if (days < 1)
    throw new Refusal("usage", `\`from\` (${from}) is after \`to\` (${to}). Give the earlier day as \`from\`.`);
  if (days > MAX_DAYS) throw new Refusal("usage", `That is ${days} days. Ask for at most ${MAX_DAYS} at a time.`);
  return { from, to };
}
