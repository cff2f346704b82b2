import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { AnyBlock, AppMentionEvent, Button, GenericMessageEvent, KnownBlock, SlackEvent } from "@slack/types";
import type * as Api from "@slack/web-api";
import { WebSocketServer } from "ws";
import { type Answer, demand, demandKeys, FakeService, type Shown } from "./service.ts";

export const SLACK = { botToken: "xoxb-1-fake-bot", appToken: "xapp-1-fake-app", signingSecret: "fake-signing-secret" };
const BOT = "UBOT";

type Content = Pick<Api.ChatUpdateArguments, "parse" | "link_names"> & { text?: string; blocks?: AnyBlock[] };
type Said = Partial<Pick<GenericMessageEvent, "channel" | "thread_ts" | "bot_id" | "attachments">>;

export class FakeSlack extends FakeService {
  readonly sockets = new WebSocketServer({ server: this.server });
  readonly #acks = new Map<string, () => void>();
  #count = 0;
  /** Where events are posted. Without it they go over the socket. */
  hook: string | undefined;

  constructor() {
    super();
    this.sockets.on("connection", (socket) => {
      socket.on("message", (data: Buffer) => this.#acks.get(JSON.parse(data.toString()).envelope_id)?.());
      socket.send(JSON.stringify({ type: "hello", num_connections: 1 }));
    });
  }

  /** The events that one message causes: a mention in a channel comes as two. */
  message(user: string, text: string, { channel = "C1", ...more }: Said = {}): [GenericMessageEvent, ...SlackEvent[]] {
    const ts = this.#nextTs();
    const common = { user, text, channel, ts, event_ts: ts, ...more };
    const channel_type = channel.startsWith("D") ? "im" : "channel";
    const mention: AppMentionEvent = { type: "app_mention", ...common };
    const isMention = channel_type !== "im" && text.includes(`<@${BOT}>`);
    return [{ type: "message", subtype: undefined, channel_type, ...common }, ...(isMention ? [mention] : [])];
  }

  /** Resolves when all have been acknowledged. */
  async deliver(events: SlackEvent[]): Promise<void> {
    const wrap = (event: SlackEvent) => ({
      type: "event_callback",
      team_id: "T1",
      event_id: `Ev${++this.#count}`,
      event,
    });
    await Promise.all(events.map((event) => this.#send("events_api", wrap(event))));
  }

  press(user: string, { id, thread }: Shown, action_id: string, value: string): Promise<void> {
    const [channel, thread_ts] = thread.split(":");
    const action: Button = { type: "button", action_id, value, text: { type: "plain_text", text: action_id } };
    const where = { channel: { id: channel }, message: { ts: id, thread_ts } };
    return this.#send("interactive", { type: "block_actions", user: { id: user }, ...where, actions: [action] });
  }

  post(
    body: string,
    { secret = SLACK.signingSecret, at = Date.now(), type = "application/json" } = {},
  ): Promise<Response> {
    const time = String(Math.floor(at / 1000));
    const signature = `v0=${createHmac("sha256", secret).update(`v0:${time}:${body}`).digest("hex")}`;
    const headers = { "content-type": type, "x-slack-request-timestamp": time, "x-slack-signature": signature };
    return fetch(this.hook ?? this.url, { method: "POST", headers, body });
  }

  refusal(error: string): Answer {
    return { body: { ok: false, error } satisfies Api.ChatPostMessageResponse };
  }

  rateLimit(seconds: number): Answer {
    return { ...this.refusal("ratelimited"), status: 429, headers: { "retry-after": String(seconds) } };
  }

  hangUp(): void {
    for (const socket of this.sockets.clients) socket.terminate();
  }

  override stop(): void {
    this.hangUp();
    super.stop();
  }

  protected answer(method: string, body: string, { headers }: IncomingMessage): Answer {
    const token = method === "apps.connections.open" ? SLACK.appToken : SLACK.botToken;
    if (headers.authorization !== `Bearer ${token}`) return this.refusal("invalid_auth");
    const fields = [...new URLSearchParams(body)].map(([key, value]) => [
      key,
      /^(blocks|mrkdwn|link_names|unfurl_\w+)$/.test(key) ? JSON.parse(value) : value,
    ]);
    const args = Object.fromEntries(fields);
    if (method === "auth.test")
      return { body: { ok: true, user_id: BOT, bot_id: "B1" } satisfies Api.AuthTestResponse };
    if (method === "apps.connections.open")
      return { body: { ok: true, url: this.url.replace("http", "ws") } satisfies Api.AppsConnectionsOpenResponse };
    if (method === "chat.postMessage") return { body: this.#postMessage(args) };
    if (method === "chat.update") return { body: this.#update(args) };
    demand(method === "chat.postEphemeral", "unknown_method");
    return { body: this.#postEphemeral(args) };
  }

  #postMessage(args: Api.ChatPostMessageArguments): Api.ChatPostMessageResponse {
    demandKeys(args, [...CONTENT, "thread_ts", "mrkdwn", "unfurl_links", "unfurl_media"]);
    const [id, hasPreview] = [this.#nextTs(), args.unfurl_links !== false || args.unfurl_media !== false];
    this.shown.push({ id, thread: `${args.channel}:${args.thread_ts}`, ...display(args), hasPreview });
    return { ok: true, channel: args.channel, ts: id };
  }

  #update(args: Api.ChatUpdateArguments): Api.ChatUpdateResponse {
    demandKeys(args, [...CONTENT, "ts"]);
    this.replace({ id: args.ts, ...display(args), hasPreview: false });
    return { ok: true, ts: args.ts };
  }

  #postEphemeral(args: Api.ChatPostEphemeralArguments): Api.ChatPostEphemeralResponse {
    demandKeys(args, [...CONTENT, "thread_ts", "user"]);
    this.whispers.push(display(args).text);
    return { ok: true, message_ts: this.#nextTs() };
  }

  async #send(type: "events_api" | "interactive", payload: object): Promise<void> {
    const json = JSON.stringify(payload);
    if (this.hook) {
      const form = { type: "application/x-www-form-urlencoded" };
      const posted = type === "interactive" ? this.post(`payload=${encodeURIComponent(json)}`, form) : this.post(json);
      return demand((await posted).status === 200, "The event was not acknowledged.");
    }
    while (this.sockets.clients.size === 0) await new Promise((resolve) => this.sockets.once("connection", resolve));
    const envelope_id = `envelope-${++this.#count}`;
    [...this.sockets.clients].at(-1)?.send(JSON.stringify({ type, envelope_id, payload }));
    await new Promise<void>((resolve) => this.#acks.set(envelope_id, resolve));
  }

  #nextTs(): string {
    return `1800000000.${String(++this.#count).padStart(6, "0")}`;
  }
}

const CONTENT = ["channel", "text", "blocks", "parse", "link_names"] as const;

const isKnown = (block: AnyBlock): block is Extract<KnownBlock, { type: "rich_text" | "actions" }> =>
  block.type === "rich_text" || block.type === "actions";

/** Holds a message to Slack's limits, and reads it as Slack does. */
export function display({ text: fallback = "", blocks = [] }: Content): Omit<Shown, "id" | "thread" | "hasPreview"> {
  demand(fallback.length > 0 && fallback.length <= 4000, "msg_too_long, or no_text");
  demand(blocks.length <= 50, "too many blocks");
  const pings = [...(fallback.match(/<[!@][^>]*>|(?<!\w)@\w+/g) ?? [])];
  const lines: string[] = [];
  const buttons: Shown["buttons"] = {};
  let isFormatted = false;
  for (const block of blocks) {
    demand(isKnown(block), "a block that this fake cannot judge");
    for (const element of block.elements) {
      if (element.type === "button") {
        const { action_id = "", value = "", text } = element;
        demand(text.text.length <= 75 && value.length <= 2000 && !(action_id in buttons), "invalid button");
        buttons[action_id] = value;
        continue;
      }
      demand(element.type === "rich_text_section" || element.type === "rich_text_preformatted", "invalid element");
      for (const piece of element.elements) {
        if (piece.type !== "text" && piece.type !== "link") pings.push(piece.type);
        else lines.push(piece.type === "link" ? piece.url : piece.text);
        isFormatted ||= piece.type !== "text" || piece.style !== undefined;
      }
    }
  }
  demand(
    lines.every((line) => line !== "" && line.isWellFormed()),
    "invalid text element",
  );
  demand(lines.join("").length <= 4000, "msg_blocks_too_long");
  return { text: lines.join("\n"), buttons, pings, isFormatted };
}
