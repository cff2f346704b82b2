import { EventEmitter, once } from "node:events";
import type { IncomingMessage } from "node:http";
import type { RawApi } from "grammy";
import type { ApiError, ApiSuccess, Chat, Message, Update, User } from "grammy/types";
import { type Answer, demand, demandKeys, FakeService, type Shown } from "./service.ts";

export const TELEGRAM = { botToken: "4242:fake-bot-token", webhookSecret: "fake-webhook-secret" };

type Args<Method extends keyof RawApi> = NonNullable<Parameters<RawApi[Method]>[0]>;
type Result<Method extends keyof RawApi> = Awaited<ReturnType<RawApi[Method]>>;
type Content = Pick<Args<"sendMessage">, "entities" | "reply_markup" | "link_preview_options"> & { text?: string };
type Incoming = NonNullable<Update["message"]>;

const BOT = { id: 4242, is_bot: true, first_name: "Desk", username: "desk_bot" } as const;
const CONTENT = ["chat_id", "text", "entities", "reply_markup", "link_preview_options"] as const;

const person = (id: string): User => ({ id: Number(id), is_bot: false, first_name: "Someone" });
const chatOf = (id: number): Chat.SupergroupChat => ({ id, type: "supergroup", title: "Team" });
const ok = (result: unknown): Answer => ({ body: { ok: true, result } satisfies ApiSuccess<unknown> });
const failed = (error_code: number, description: string, parameters?: ApiError["parameters"]): Answer => ({
  status: error_code,
  body: { ok: false, error_code, description, parameters } satisfies ApiError,
});

export class FakeTelegram extends FakeService {
  webhook: Args<"setWebhook"> | undefined;
  /** Where updates are posted. Without it they are kept for a poll. */
  hook: string | undefined;
  readonly #changes = new EventEmitter();
  #queue: Update[] = [];
  #count = 0;

  message(user: string, text: string, more: Partial<Incoming> = {}): Update[] {
    const message = { message_id: ++this.#count, date: 1_800_000_000, chat: chatOf(-100), from: person(user), text };
    return [{ update_id: this.#count, message: { ...message, ...more } }];
  }

  /** Resolves when all have been acknowledged. */
  async deliver(updates: Update[]): Promise<void> {
    if (this.hook) {
      for (const update of updates)
        demand((await this.post(update)).status === 200, "The update was not acknowledged.");
      return;
    }
    this.#queue.push(...updates.map((update) => ({ ...update, update_id: ++this.#count })));
    this.#changes.emit("queued");
    while (this.#queue.length > 0) await once(this.#changes, "acknowledged");
  }

  press(user: string, { id }: Shown, decision: string, value: string): Promise<void> {
    const message = { message_id: Number(id), date: 1_800_000_000, chat: chatOf(-100) };
    const data = value.includes(" ") ? value : `${decision} ${value}`;
    const callback_query = { id: String(++this.#count), from: person(user), chat_instance: "1", message, data };
    return this.deliver([{ update_id: this.#count, callback_query }]);
  }

  post(update: Update, secret = this.webhook?.secret_token ?? ""): Promise<Response> {
    const headers = { "content-type": "application/json", "x-telegram-bot-api-secret-token": secret };
    return fetch(this.hook ?? this.url, { method: "POST", headers, body: JSON.stringify(update) });
  }

  refusal(problem: string): Answer {
    return failed(400, `Bad Request: ${problem}`);
  }

  rateLimit(retry_after: number): Answer {
    return failed(429, `Too Many Requests: retry after ${retry_after}`, { retry_after });
  }

  protected async answer(method: string, body: string, { url }: IncomingMessage): Promise<Answer> {
    if (url !== `/bot${TELEGRAM.botToken}/${method}`) return failed(401, "Unauthorized");
    const args = JSON.parse(body);
    if (method === "getMe") return ok(BOT satisfies Partial<Result<"getMe">>);
    if (method === "getUpdates")
      return this.webhook ? failed(409, "Conflict: webhook is active") : ok(await this.#poll(args));
    if (method === "setWebhook") return ok(this.#setWebhook(args));
    if (method === "sendMessage") return ok(this.#sendMessage(args));
    if (method === "editMessageText") return this.#editMessageText(args);
    demand(method === "answerCallbackQuery", "method not found");
    return ok(this.#answerCallbackQuery(args));
  }

  async #poll(args: Args<"getUpdates">): Promise<Result<"getUpdates">> {
    demandKeys(args, ["offset", "timeout", "allowed_updates"]);
    this.#queue = this.#queue.filter(({ update_id }) => update_id >= (args.offset ?? 0));
    this.#changes.emit("acknowledged");
    if (this.#queue.length === 0 && args.timeout) await once(this.#changes, "queued");
    return this.#queue.slice(0, 100);
  }

  #setWebhook(args: Args<"setWebhook">): Result<"setWebhook"> {
    demandKeys(args, ["url", "secret_token", "allowed_updates", "max_connections"]);
    demand(args.url.startsWith("https://") && /^[\w-]{1,256}$/.test(args.secret_token ?? ""), "bad webhook");
    this.webhook = args;
    return true;
  }

  #sendMessage(args: Args<"sendMessage">): Result<"sendMessage"> {
    demandKeys(args, [...CONTENT, "message_thread_id"]);
    const message_id = ++this.#count;
    this.shown.push({
      id: String(message_id),
      thread: `${args.chat_id}:${args.message_thread_id ?? 0}`,
      ...display(args),
    });
    const sent: Message.TextMessage = {
      message_id,
      date: 1_800_000_000,
      chat: chatOf(Number(args.chat_id)),
      text: args.text,
    };
    return sent;
  }

  #editMessageText(args: Args<"editMessageText">): Answer {
    demandKeys(args, [...CONTENT, "message_id"]);
    const id = String(args.message_id);
    if (this.shown.some((each) => each.id === id && each.text === args.text))
      return this.refusal("message is not modified");
    this.replace({ id, ...display(args) });
    return ok(true satisfies Result<"editMessageText">);
  }

  #answerCallbackQuery(args: Args<"answerCallbackQuery">): Result<"answerCallbackQuery"> {
    demandKeys(args, ["callback_query_id", "text", "show_alert"]);
    demand((args.text ?? "").length <= 200, "MESSAGE_TOO_LONG");
    if (args.text) this.whispers.push(args.text);
    return true;
  }
}

/** Holds a message to Telegram's limits, and reads it as Telegram does. */
export function display({
  text = "",
  entities = [],
  reply_markup,
  link_preview_options,
}: Content): Omit<Shown, "id" | "thread"> {
  demand(text.trim() !== "" && text.length <= 4096 && text.isWellFormed(), "message is empty, too long or not UTF-8");
  demand(entities.length <= 100, "too many entities");
  demand(
    entities.every(({ offset, length }) => length > 0 && offset + length <= text.length),
    "entity out of range",
  );
  const isInCode = (index: number) =>
    entities.some(
      ({ type, offset, length }) => /^(code|pre)$/.test(type) && index >= offset && index < offset + length,
    );
  const mentions = [...text.matchAll(/(?<![\p{L}\p{N}_])@\w{2,32}/gu)].filter(({ index }) => !isInCode(index));
  const buttons: Shown["buttons"] = {};
  for (const button of reply_markup && "inline_keyboard" in reply_markup ? reply_markup.inline_keyboard.flat() : []) {
    demand("callback_data" in button && Buffer.byteLength(button.callback_data) <= 64, "BUTTON_DATA_INVALID");
    buttons[button.text.toLowerCase()] = button.callback_data;
  }
  return {
    text,
    buttons,
    pings: [
      ...mentions.map(([mention]) => mention),
      ...entities.map(({ type }) => type).filter((type) => type.endsWith("mention")),
    ],
    isFormatted: entities.some(({ type }) => type !== "code" && type !== "pre"),
    hasPreview: link_preview_options?.is_disabled !== true,
  };
}
