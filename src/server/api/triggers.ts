import type { Identity } from "../identity.ts";
import { missing } from "./access.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";

/** Whoever may see every run may see what started it. Only an admin may start one in a trigger's name. */
export function addTriggers(routes: Routes, service: Service): void {
  const { triggers } = service.runtime;
  const reading = { method: "get", roles: ["approve"] } as const;
  const acting = { method: "post", roles: ["admin"] } as const;
  const whole = (id: string) => {
    if (requests.DELIVERY_ID.test(id)) return id;
    throw missing("delivery");
  };
  const show = <Found extends { reason?: string }>(identity: Identity, found: Found): Found => ({
    ...found,
    reason: found.reason && service.showText(identity, found.reason),
  });

  routes.add(
    {
      ...reading,
      id: "listTriggers",
      path: "/v1/triggers",
      summary: "List the triggers, with their next times",
      reply: replies.listOf(replies.trigger),
    },
    async ({ identity }) => ({
      items: (await triggers.list()).map((each) => ({ ...each, last: each.last && show(identity, each.last) })),
    }),
  );
  routes.add(
    {
      ...acting,
      id: "fireTrigger",
      path: "/v1/triggers/{trigger}/fire",
      summary: "Give a trigger an event by hand, past its filters",
      body: requests.fire,
      reply: replies.firedDelivery,
    },
    ({ identity, params, body }) => triggers.fire(params.trigger, { sender: identity.principal.id, ...body }),
  );
  routes.add(
    {
      ...reading,
      id: "listDeliveries",
      path: "/v1/deliveries",
      summary: "List the events that came to triggers, newest first",
      query: requests.deliveryQuery,
      reply: replies.pageOf(replies.delivery),
    },
    async ({ identity, query }) => {
      const found = await triggers.deliveries({ ...query, limit: query.limit + 1 });
      const items = found.slice(0, query.limit).map((each) => show(identity, each));
      return { items, next: found.length > query.limit ? items.at(-1)?.id : undefined };
    },
  );
  routes.add(
    {
      ...reading,
      id: "getDelivery",
      path: "/v1/deliveries/{delivery}",
      summary: "Get one event, with what it brought",
      reply: replies.wholeDelivery,
    },
    async ({ identity, params }) => show(identity, await triggers.delivery(whole(params.delivery))),
  );
  routes.add(
    {
      ...acting,
      id: "replayDelivery",
      path: "/v1/deliveries/{delivery}/replay",
      summary: "Have an event worked on again",
      reply: replies.delivery,
    },
    ({ params }) => triggers.replay(whole(params.delivery)),
  );
}
