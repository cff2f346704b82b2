import { createHmac } from "node:crypto";
import type { SlackSettings } from "../../../config/schema-chat.ts";
import { loadPeer } from "../../../core/peer.ts";
import { readBytes } from "../../body.ts";
import { Refusal } from "../../refusal.ts";
import type { Listener, Station } from "../../triggers/listener.ts";
import { readPayload } from "../../triggers/payload.ts";
import { checkTime, isSame } from "../../triggers/signatures.ts";
import { Chat } from "../chat.ts";
import { Line } from "../line.ts";
import { SlackApi } from "./api.ts";
import { challengeSchema, messageIn, pressSchema } from "./events.ts";
import { keepSocket } from "./socket.ts";

/** Listens by Socket Mode, or for signed posts. Rejects if Slack refuses a token. */
export async function slackListener(station: Station, settings: SlackSettings): Promise<Listener> {
  const { appToken, signingSecret } = settings;
  const packages = appToken ? "@slack/web-api @slack/socket-mode" : "@slack/web-api";
  const line = new Line(station);
  const api = new SlackApi(
    await loadPeer(packages, () => import("@slack/web-api"), "Slack needs its SDK."),
    settings,
    line,
  );
  const socketMode = appToken && (await loadPeer(packages, () => import("@slack/socket-mode"), "Slack needs its SDK."));
  await Promise.all([
    line.check("botToken", (signal) => api.self(signal)),
    appToken && line.check("appToken", (signal) => api.checkAppToken(signal)),
  ]);
  const chat = new Chat(station, api, line, settings.approvers);

  async function act(body: unknown): Promise<void> {
    const press = pressSchema.safeParse(body).data;
    if (press) {
      const { user, channel, message, actions } = press;
      const refusal = await chat.press(user.id, actions[0].value, actions[0].action_id);
      if (refusal) line.aside(() => api.whisper({ channel: channel.id, ...message }, user.id, refusal));
      return;
    }
    const heard = messageIn(body, await api.self());
    if (!heard || !(heard.isAddressed || (heard.key !== heard.id && (await chat.has(heard.key))))) return;
    const isStop = /^stop[.!]?$/i.test(heard.text) && !heard.payload;
    await (isStop ? chat.once(heard, "It is a command.", () => chat.stop(heard)) : chat.hear(heard));
  }

  // In turn, or a quick reply would not find the thread that the message before it starts.
  let last: Promise<unknown> = Promise.resolve();
  function handle(body: unknown): Promise<void> {
    const handled = last.then(() => act(body));
    last = handled.catch(() => {});
    return handled;
  }

  if (socketMode) keepSocket(socketMode, { api, line, appToken }, handle);
  const close = () => chat.close();
  if (signingSecret === undefined) return { close };
  return {
    close,
    async receive(request) {
      const bytes = await readBytes(request, station.maxBytes);
      checkSigned(signingSecret, request.headers, bytes, station.runtime.internals.host.clock.now());
      const body = readPayload(bytes, request.headers.get("content-type"));
      const { challenge } = challengeSchema.safeParse(body).data ?? {};
      if (challenge !== undefined) return Response.json({ challenge });
      await handle(body);
      return new Response();
    },
  };
}

function checkSigned(secret: string, headers: Headers, body: Uint8Array, now: number): void {
  const timestamp = headers.get("x-slack-request-timestamp") ?? "";
  const mac = createHmac("sha256", secret).update(`v0:${timestamp}:`).update(body).digest("hex");
  if (!isSame(headers.get("x-slack-signature") ?? "", `v0=${mac}`))
    throw new Refusal("unauthenticated", "The signature does not match. Check the trigger's `signingSecret`.");
  checkTime(timestamp, now);
}
