import type { TelegramSettings } from "../../../config/schema-chat.ts";
import { loadPeer } from "../../../core/peer.ts";
import { Lease } from "../../../stores/lease.ts";
import { readJson } from "../../body.ts";
import { Refusal } from "../../refusal.ts";
import type { Listener, Station } from "../../triggers/listener.ts";
import { isSame } from "../../triggers/signatures.ts";
import { Chat } from "../chat.ts";
import { Line } from "../line.ts";
import { TelegramApi } from "./api.ts";
import { messageIn, pressIn } from "./updates.ts";

/** How often a server asks whether another has stopped polling. */
const STAND_BY_MS = 2000;
const HELP = "Write to me here. /new starts afresh, and /stop cancels what I am doing.";

/** Polls, or with a `webhookSecret` takes posts. Rejects if Telegram refuses the token or the webhook. */
export async function telegramListener(station: Station, settings: TelegramSettings): Promise<Listener> {
  const { webhookSecret, webhookUrl } = settings;
  const line = new Line(station);
  const api = new TelegramApi(
    await loadPeer("grammy", () => import("grammy"), "Telegram needs its SDK."),
    settings,
    line,
  );
  await line.check("botToken", (signal) => api.username(signal));
  if (webhookUrl !== undefined && !(await line.check("webhookUrl", (signal) => api.setWebhook(webhookUrl, signal))))
    line.keep(() => api.setWebhook(webhookUrl).then(() => "done"));
  const chat = new Chat(station, api, line, settings.approvers);
  const { deliveries, cluster } = station.runtime.internals.host.store;
  const [bot = ""] = settings.botToken.split(":");

  async function handle(update: unknown): Promise<void> {
    const press = pressIn(update);
    if (press) {
      const refusal = await chat.press(press.user, press.wait, press.decision);
      return line.aside(() => api.answerPress(press.id, refusal));
    }
    const message = messageIn(update, bot);
    if (!message) return;
    // A chat's run is the one since its last /new.
    const bookmark = `${station.trigger.name} ${message.key}`;
    const since = Number((await deliveries.bookmark(bookmark))?.since ?? 0);
    const heard = { ...message, key: `${message.key}:${since}` };
    const [, command, addressee, rest] = /^\/(\w+)(?:@(\w+))?(?:\s+(.*))?$/s.exec(heard.text) ?? [];
    if (addressee !== undefined && addressee.toLowerCase() !== (await api.username()).toLowerCase()) return;
    const obey = (act: () => Promise<string | undefined>) => chat.once(heard, "It is a command.", act);
    if (command === "stop") return obey(() => chat.stop(heard));
    if (command === "start" || command === "help") return obey(async () => HELP);
    if (command !== "new") return chat.hear(heard);
    await obey(async () => {
      // When it comes again after a crash, it must not stop the run that it began.
      if (since < message.number) {
        await chat.stop(heard);
        await deliveries.putBookmark(bookmark, { since: message.number });
      }
      if (rest === undefined) return "Your next message starts a new run.";
      await chat.hear({ ...heard, id: `${heard.id}:new`, key: `${message.key}:${message.number}`, text: rest });
      return undefined;
    });
  }

  const close = () => chat.close();
  if (webhookSecret === undefined) {
    // Telegram lets one process poll for a bot.
    const lease = cluster && new Lease(cluster.shared.documents, `telegram/${bot}`);
    keepPolling(api, line, handle, async () => !lease || (!cluster.isCutOff() && lease.take()));
    return { close: () => close().then(() => (cluster?.isCutOff() ? undefined : lease?.release())) };
  }
  return {
    close,
    async receive(request) {
      if (!isSame(request.headers.get("x-telegram-bot-api-secret-token") ?? "", webhookSecret))
        throw new Refusal("unauthenticated", "The secret token does not match the trigger's `webhookSecret`.");
      await handle(await readJson(request, station.maxBytes));
      return new Response();
    },
  };
}

/**
 * Telegram keeps an update until it is acknowledged, and a repeat is told by its id, so the offset is not stored.
 * Nor is it kept once it has been acknowledged: after a quiet week, the updates' ids start anew at random.
 */
function keepPolling(
  api: TelegramApi,
  line: Line,
  handle: (update: unknown) => Promise<void>,
  mayPoll: () => Promise<boolean>,
): void {
  let offset: number | undefined;
  line.keep(async () => {
    if (!(await mayPoll())) {
      offset = undefined;
      await line.pause(STAND_BY_MS);
      return;
    }
    const updates = await api.updates(offset);
    offset = undefined;
    for (const update of updates) {
      await handle(update);
      offset = update.update_id + 1;
    }
  });
}
