import type * as Grammy from "grammy";
import type { Update } from "grammy/types";
import { z } from "zod";
import type { TelegramSettings } from "../../../config/schema-chat.ts";
import { messageOf } from "../../../core/errors.ts";
import type { JsonObject } from "../../../core/json.ts";
import { shorten } from "../../../core/text.ts";
import type { Line } from "../line.ts";
import { type Message, type Service, ServiceError } from "../service.ts";
import { render } from "./render.ts";

const placeSchema = z.object({ chat_id: z.number(), message_thread_id: z.number().optional() });

type Signal = Parameters<Grammy.RawApi["getMe"]>[0];

const UPDATES = ["message", "callback_query"] as const;
const POLL_SECONDS = 30;
const ALERT_LENGTH = 200;

/** Telegram's Bot API. */
export class TelegramApi implements Service {
  readonly name = "telegram";
  readonly maxLength = 4096;
  readonly #library: typeof Grammy;
  readonly #raw: Grammy.RawApi;
  readonly #settings: TelegramSettings;
  readonly #line: Line;
  #username: string | undefined;

  constructor(library: typeof Grammy, settings: TelegramSettings, line: Line) {
    this.#library = library;
    this.#raw = new library.Api(settings.botToken, { apiRoot: settings.apiUrl?.replace(/\/+$/, "") }).raw;
    this.#settings = settings;
    this.#line = line;
  }

  async username(signal?: AbortSignal): Promise<string> {
    return (this.#username ??= (await this.#call("getMe", (until) => this.#raw.getMe(until), signal)).username);
  }

  /** Waits for updates. Asking from an `offset` acknowledges those before it. */
  updates(offset: number | undefined): Promise<Update[]> {
    const request = { offset, timeout: POLL_SECONDS, allowed_updates: UPDATES };
    return this.#call(
      "getUpdates",
      (until) => this.#raw.getUpdates(request, until),
      AbortSignal.timeout((POLL_SECONDS + 10) * 1000),
    );
  }

  /** With one connection, updates come in order. */
  async setWebhook(url: string, signal?: AbortSignal): Promise<void> {
    const request = { url, secret_token: this.#settings.webhookSecret, allowed_updates: UPDATES, max_connections: 1 };
    await this.#call("setWebhook", (until) => this.#raw.setWebhook(request, until), signal);
  }

  async post(place: JsonObject, message: Message, signal: AbortSignal): Promise<string> {
    const request = { ...placeSchema.parse(place), ...render(message) };
    return String(
      (await this.#call("sendMessage", (until) => this.#raw.sendMessage(request, until), signal)).message_id,
    );
  }

  async update(place: JsonObject, id: string, message: Message, signal: AbortSignal): Promise<void> {
    const request = { chat_id: placeSchema.parse(place).chat_id, message_id: Number(id), ...render(message) };
    await this.#call("editMessageText", (until) => this.#raw.editMessageText(request, until), signal).catch(
      (error: unknown) => {
        if (!messageOf(error).includes("message is not modified")) throw error;
      },
    );
  }

  /** Ends a button's spinner, and shows a refusal to the one who pressed it. */
  async answerPress(callback_query_id: string, refusal: string | undefined): Promise<void> {
    const request = { callback_query_id, ...(refusal && { text: shorten(refusal, ALERT_LENGTH), show_alert: true }) };
    await this.#call("answerCallbackQuery", (until) => this.#raw.answerCallbackQuery(request, until));
  }

  #call<T>(method: string, use: (signal: Signal) => Promise<T>, until?: AbortSignal): Promise<T> {
    const attempt = (signal: unknown) =>
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the library types it as a polyfill's, and takes any
      use(signal as Signal).catch((error: unknown) => Promise.reject(this.#failureOf(method, error)));
    return this.#line.call(method, attempt, until);
  }

  #failureOf(method: string, error: unknown): ServiceError {
    const { GrammyError, HttpError } = this.#library;
    // The token is a part of every URL.
    const told = (text: string) => shorten(text.replaceAll(this.#settings.botToken, "…"), 300);
    if (!(error instanceof GrammyError)) {
      const cause = messageOf(error instanceof HttpError ? error.error : error);
      return new ServiceError("outage", told(`Telegram did not answer ${method}: ${cause}`));
    }
    const { error_code: code, description, parameters } = error;
    const kind = code === 401 || code === 404 ? "token" : code === 400 || code === 403 ? "refused" : "outage";
    const retryAfterMs = parameters.retry_after && parameters.retry_after * 1000;
    return new ServiceError(kind, told(`Telegram answered ${method} with ${code}: ${description}`), retryAfterMs);
  }
}
