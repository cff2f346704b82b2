import type * as WebApi from "@slack/web-api";
import { z } from "zod";
import type { SlackSettings } from "../../../config/schema-chat.ts";
import { messageOf } from "../../../core/errors.ts";
import type { JsonObject } from "../../../core/json.ts";
import { shorten } from "../../../core/text.ts";
import type { Line } from "../line.ts";
import { type Message, prose, type Service, ServiceError } from "../service.ts";
import { render } from "./render.ts";

const placeSchema = z.object({ channel: z.string(), thread_ts: z.string().optional() });

const BAD_TOKEN = /^(invalid_auth|not_authed|account_inactive|token_\w+|not_allowed_token_type|missing_scope)$/;
/** An answer that is no error code came from something in between. */
const PASSING = /^(internal_error|fatal_error|service_unavailable|request_timeout|rate_?limited)$|\W|^$/;

/** Slack's Web API. The library makes one attempt at each call, since retries are the outbox's and the line's. */
export class SlackApi implements Service {
  readonly name = "slack";
  readonly maxLength = 4000;
  readonly clientOptions: WebApi.WebClientOptions;
  /** The library would print to the console. What fails is thrown too. */
  readonly logger: WebApi.Logger;
  readonly #library: typeof WebApi;
  readonly #settings: SlackSettings;
  readonly #line: Line;
  #self: string | undefined;

  constructor(library: typeof WebApi, settings: SlackSettings, line: Line) {
    this.#library = library;
    this.#settings = settings;
    this.#line = line;
    this.clientOptions = { slackApiUrl: settings.apiUrl, retryConfig: { retries: 0 }, rejectRateLimitedCalls: true };
    const getLevel = () => library.LogLevel.ERROR;
    this.logger = { debug() {}, info() {}, warn() {}, error() {}, setLevel() {}, setName() {}, getLevel };
  }

  /** The bot's own user id. */
  async self(signal?: AbortSignal): Promise<string | undefined> {
    return (this.#self ??= (await this.#call("auth.test", (client) => client.auth.test(), signal)).user_id);
  }

  async checkAppToken(signal: AbortSignal): Promise<void> {
    const token = this.#settings.appToken;
    await this.#call("apps.connections.open", (client) => client.apps.connections.open(), signal, token);
  }

  async post(place: JsonObject, message: Message, signal: AbortSignal): Promise<string> {
    const inert = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
    const request = { ...placeSchema.parse(place), ...render(message), ...inert };
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- it is Slack's, not a window's
    return (await this.#call("chat.postMessage", (client) => client.chat.postMessage(request), signal)).ts ?? "";
  }

  async update(place: JsonObject, ts: string, message: Message, signal: AbortSignal): Promise<void> {
    const request = { channel: placeSchema.parse(place).channel, ts, ...render(message) };
    await this.#call("chat.update", (client) => client.chat.update(request), signal);
  }

  /** Only `user` sees it. */
  async whisper(place: z.output<typeof placeSchema>, user: string, text: string): Promise<void> {
    const request = { ...place, user, ...render({ paragraphs: [prose(shorten(text, 1000))] }) };
    await this.#call("chat.postEphemeral", (client) => client.chat.postEphemeral(request));
  }

  failureOf(method: string, error: unknown): ServiceError {
    const { WebAPIPlatformError, WebAPIRateLimitedError } = this.#library;
    if (error instanceof WebAPIRateLimitedError)
      return new ServiceError("outage", `Slack has rate limited ${method}.`, error.retryAfter * 1000);
    if (!(error instanceof WebAPIPlatformError))
      return new ServiceError("outage", `Slack did not answer ${method}: ${messageOf(error ?? "it hung up")}`);
    const code = shorten(error.data.error ?? "", 100);
    const kind = BAD_TOKEN.test(code) ? "token" : PASSING.test(code) ? "outage" : "refused";
    return new ServiceError(kind, `Slack answered ${method} with \`${code}\`.`);
  }

  /** The library takes no signal for a call, so each call has a client whose `fetch` has it. */
  #call<T>(
    method: string,
    use: (client: WebApi.WebClient) => Promise<T>,
    until?: AbortSignal,
    token = this.#settings.botToken,
  ): Promise<T> {
    const attempt = (signal: AbortSignal) => {
      const options = { ...this.clientOptions, logger: this.logger, fetch: fetchUntil(signal) };
      return use(new this.#library.WebClient(token, options)).catch((error: unknown) => {
        throw this.failureOf(method, error);
      });
    };
    return this.#line.call(method, attempt, until);
  }
}

export function fetchUntil(signal: AbortSignal): WebApi.FetchFunction {
  return (url, init) => fetch(url, { ...init, signal });
}
