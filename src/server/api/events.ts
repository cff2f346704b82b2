import type { RunEvent } from "../../core/journal/events.ts";
import type { Identity } from "../context.ts";
import { stoppingRefusal } from "../errors.ts";
import { ANY_ROLE } from "./access.ts";
import { followRun } from "./follow.ts";
import * as replies from "./replies.ts";
import * as requests from "./requests.ts";
import { PRIVATE_HEADERS, type Routes } from "./route.ts";
import type { Service } from "./service.ts";

const PAGE = 200;
const HEARTBEAT_MS = 15_000;
const HEADERS = { ...PRIVATE_HEADERS, "content-type": "text/event-stream", "x-accel-buffering": "no" };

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
      if (request.method === "HEAD") return new Response(null, { headers: HEADERS });
      const after = headers["last-event-id"] ?? query.after ?? 0;
      return new Response(eventStream(service, { identity, request }, run.id, after), { headers: HEADERS });
    },
  );
}

/** Text that is streamed and never stored has no place to resume from, and so no id. */
function frameOf(event: RunEvent): string {
  return `${"at" in event ? `id: ${event.cursor}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/** A stream that closes with no `end` frame tells its client to come back from its cursor. */
function eventStream(
  service: Service,
  { identity, request }: { identity: Identity; request: Request },
  tree: string,
  after: number,
): ReadableStream<Uint8Array> {
  const { runtime, stopping } = service;
  const { clock } = runtime.internals.host;
  const free = service.streamSlots.take(identity.principal);
  const over = new AbortController();
  const batches = followRun(runtime, tree, after, over.signal);
  let stream: ReadableStreamDefaultController<Uint8Array>;
  let stopBeating = () => {};

  const send = (text: string) => over.signal.aborted || stream.enqueue(Buffer.from(text));
  const beat = () => {
    if (stream.desiredSize === 1) send(":\n\n");
    stopBeating = clock.after(HEARTBEAT_MS, checkAndBeat, { keepAlive: false });
  };
  const checkAndBeat = () => {
    void service.hasLapsed(request).then((hasLapsed) => (hasLapsed || over.signal.aborted ? close() : beat()));
  };
  const close = () => {
    if (!over.signal.aborted) stream.close();
    over.abort();
  };
  stopping.addEventListener("abort", close);
  over.signal.addEventListener("abort", () => {
    free();
    stopBeating();
    stopping.removeEventListener("abort", close);
  });

  return new ReadableStream<Uint8Array>({
    start(controller) {
      stream = controller;
      beat();
    },
    async pull() {
      // The client's next request is told of a store that has failed.
      const next = await batches.next().catch(() => {});
      if (next?.done === false) {
        send(next.value.map((event) => frameOf(service.showEvent(identity, event))).join(""));
        return;
      }
      if (next?.done && next.value) send(`event: end\ndata: ${JSON.stringify(service.show(identity, next.value))}\n\n`);
      close();
    },
    cancel: () => over.abort(),
  });
}
