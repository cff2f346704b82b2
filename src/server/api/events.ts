import type { RunEvent } from "../../core/journal/events.ts";
import type { Identity } from "../identity.ts";
import { stoppingRefusal } from "../refusal.ts";
import { ANY_ROLE } from "./access.ts";
import { followRun } from "./follow.ts";
import * as replies from "./replies/index.ts";
import * as requests from "./requests.ts";
import type { Routes } from "./route.ts";
import type { Service } from "./service.ts";
import { eventStream, SSE_HEADERS } from "./sse.ts";

const PAGE = 200;

export function addEvents(routes: Routes, service: Service): void {
  routes.add(
    {
      id: "listEvents",
      method: "get",
      path: "/v1/runs/{run}/events",
      summary: "List the stored events of a run and its descendants, oldest first",
      roles: ANY_ROLE,
      query: requests.eventQuery,
      reply: replies.eventPage,
    },
    async ({ identity, params, query: { after = 0, limit = PAGE } }) => {
      const run = await service.find(identity, "run", params.run);
      const events = await service.runtime.internals.host.store.read(run.id, after, limit + 1);
      const items = events.slice(0, limit).map((event) => service.showEvent(identity, event));
      return { items, next: events.length > limit ? items.at(-1)?.cursor : undefined };
    },
  );

  routes.add(
    {
      id: "streamEvents",
      method: "get",
      path: "/v1/runs/{run}/stream",
      summary: "Follow a run's events until it rests. The last frame, named `end`, holds the run",
      roles: ANY_ROLE,
      query: requests.streamQuery,
      headers: requests.streamHeaders,
      reply: "text/event-stream",
    },
    async ({ identity, params, query, headers, request }) => {
      const run = await service.find(identity, "run", params.run);
      if (service.stopping.aborted) throw stoppingRefusal();
      if (request.method === "HEAD") return new Response(null, { headers: SSE_HEADERS });
      const after = headers["last-event-id"] ?? query.after ?? 0;
      const over = new AbortController();
      over.signal.addEventListener("abort", service.streamSlots.take(identity.principal));
      const frames = framesOf(service, identity, followRun(service.runtime, run.id, after, over.signal));
      return new Response(eventStream(service, request, frames, over), { headers: SSE_HEADERS });
    },
  );
}

/** Text that is streamed and never stored has no place to resume from, and so no id. */
function frameOf(event: RunEvent): string {
  return `${"at" in event ? `id: ${event.cursor}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/** A stream that closes with no `end` frame tells its client to come back from its cursor. */
async function* framesOf(
  service: Service,
  identity: Identity,
  batches: ReturnType<typeof followRun>,
): AsyncGenerator<string> {
  let next;
  while (!(next = await batches.next()).done)
    yield next.value.map((event) => frameOf(service.showEvent(identity, event))).join("");
  if (next.value) yield `event: end\ndata: ${JSON.stringify(service.show(identity, next.value))}\n\n`;
}
