import type { Handler } from "hono";
import { problemWithSenders } from "../../config/schema-chat.ts";
import { servedSources } from "../../config/schema-triggers.ts";
import { messageOf } from "../../core/errors.ts";
import { BacklogFull } from "../../runtime/triggers/intake.ts";
import { unusable } from "../../runtime/triggers/options.ts";
import type { ServerEnv } from "../identity.ts";
import { problemsWith } from "../problems.ts";
import { Refusal } from "../refusal.ts";
import type { Listener, Station } from "./listener.ts";
import { ResourceListener } from "./resource.ts";
import { webhookListener } from "./webhook.ts";

export const HOOK_ROUTE = "/hooks/:trigger";

export interface Listeners {
  receive: Handler<ServerEnv>;
  /** Rejects if a source cannot be listened to, as when its package is missing. */
  ready: Promise<void>;
  close(this: void): Promise<void>;
}

/** Listens for the runtime's triggers, and sets them going. Throws at once if a source's options are malformed. */
export function listenForTriggers(around: Omit<Station, "trigger">): Listeners {
  const { runtime, log } = around;
  const opening = runtime.triggers.all.map((trigger) => ({ name: trigger.name, open: opener({ ...around, trigger }) }));
  const listeners = new Map(
    opening.map(({ name, open }) => [name, open().catch((error: unknown) => Promise.reject(unusable(name, error)))]),
  );
  const ready = Promise.all([...listeners.values(), runtime.triggers.start({ log })]).then(() => {});
  ready.catch((error: unknown) => log("error", "trigger failed", { error: messageOf(error) }));
  return {
    ready,
    async receive(c) {
      const listener = await listeners.get(c.req.param("trigger") ?? "");
      if (!listener?.receive) throw new Refusal("not_found", "No trigger of this name takes posts.");
      return listener.receive(c.req.raw).catch((error: unknown) => {
        throw error instanceof BacklogFull
          ? new Refusal("rate_limited", error.message, { "retry-after": "60" })
          : error;
      });
    },
    async close() {
      await Promise.allSettled([...listeners.values()].map(async (listener) => (await listener).close?.()));
    },
  };
}

function opener(station: Station): () => Promise<Listener> {
  const { trigger } = station;
  const checked = servedSources.safeParse(trigger);
  if (!checked.success) throw unusable(trigger.name, problemsWith(servedSources, trigger, checked.error));
  const problem = problemWithSenders(trigger);
  if (problem) throw unusable(trigger.name, problem);
  const { resource, webhook, slack, telegram } = checked.data;
  return async () => {
    if (resource) return new ResourceListener(station, resource);
    if (webhook) return webhookListener(station, webhook);
    if (slack) return (await import("../chat/slack/index.ts")).slackListener(station, slack);
    if (telegram) return (await import("../chat/telegram/index.ts")).telegramListener(station, telegram);
    return {};
  };
}
