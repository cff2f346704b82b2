import { ToolError } from "../../core/errors.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { ToolPause, ToolResult } from "../../core/tool-result.ts";
import type { Settings } from "./options.ts";
import { asReply, type Outgoing, type Peer } from "./peer.ts";
import { issueToken, pushUrl } from "./push.ts";
import { hasEnded, isAsking, type Reply } from "./reply.ts";
import type { RemoteResult } from "./result.ts";
import type { Following } from "./state.ts";
import type { Streams } from "./streams.ts";

/** How long a stream is listened to before the task is fetched, in case the stream has silently died. */
export const STRETCH_MS = 60_000;

export interface Remote {
  name: string;
  settings: Settings;
  peer: Peer;
}

export type Step = ToolResult<RemoteResult> | ToolPause;

/** How one execution of a call talks to its peer and hears from it: by a stream, by push, or by neither. */
export class Exchange {
  readonly remote: Remote;
  readonly context: ToolContext;
  readonly #streams: Streams;
  readonly #pushUrl: string | undefined;
  readonly #wantsStream: boolean;

  constructor(remote: Remote, context: ToolContext, streams: Streams) {
    const { settings, peer } = remote;
    const { streaming = false, pushNotifications } = peer.card.capabilities ?? {};
    const { updates = streaming ? "stream" : "push" } = settings;
    this.remote = remote;
    this.context = context;
    this.#streams = streams;
    this.#wantsStream = updates === "stream" && streaming;
    this.#pushUrl = updates === "push" && pushNotifications ? pushUrl(settings, peer.endpoint, context) : undefined;
  }

  get isStreaming(): boolean {
    return this.#streams.get(this.context.callId) !== undefined;
  }

  /** Resolves with the first reply. A stream stays open for `listen`. */
  async send(message: Outgoing): Promise<Reply> {
    const { peer, settings } = this.remote;
    const { callId, signal } = this.context;
    if (!this.#wantsStream) return peer.send(message, signal);
    const stream = this.#streams.open(callId, (stop) => peer.sendStreaming(message, stop));
    const first = await stream.next(settings.timeoutMs, signal);
    if (typeof first === "string")
      throw new ToolError("Its stream gave no reply.", { kind: "transient", uncertain: true });
    // The answer to a question may be met with an update, since the task is known.
    return message.taskId !== undefined && first.kind !== "message" ? peer.get(message.taskId, signal) : asReply(first);
  }

  /** Shows a stream's progress until there is reason to fetch the task. A stream that fails only leaves it to polling. */
  async listen(state: Following): Promise<void> {
    const { callId, signal } = this.context;
    const { peer, settings } = this.remote;
    // What happened while no stream was open is not known.
    if (!this.isStreaming) state.isUntouched = false;
    if (!this.#wantsStream) return;
    const stream = this.#streams.get(callId) ?? this.#streams.open(callId, (stop) => peer.subscribe(state.id, stop));
    const until = Math.min(Date.now() + STRETCH_MS, state.since + settings.maxWaitMs);
    while (Date.now() < until) {
      const update = await stream.next(until - Date.now(), signal).catch(() => "ended" as const);
      if (update === "quiet") return;
      if (update === "ended" || update.kind === "message") {
        state.isUntouched = false;
        return this.hangUp();
      }
      if (update.kind === "artifact" || !["submitted", "rejected"].includes(update.state)) state.isUntouched = false;
      if (update.kind === "artifact") this.context.progress(`Receiving ${update.name || "a result"}`);
      else if (hasEnded(update) || (isAsking(update) && update.stamp !== state.asked)) return this.hangUp();
      else if (update.said !== "" && !isAsking(update)) this.context.progress(update.said);
    }
  }

  /** Asks for push, once for each address of ours. It comes before a fetch, so no news falls between the two. */
  async askForPush(state: Following): Promise<void> {
    const url = this.#pushUrl;
    if (url === undefined || state.push?.url === url) return;
    const token = await issueToken(this.context);
    try {
      await this.remote.peer.registerPush({ taskId: state.id, url, token }, this.context.signal);
      state.push = { url, isOn: true };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      this.context.progress(`Push was not set up, so the task is polled: ${error.message}`);
      state.push = error.kind === "transient" && state.polls < 3 ? undefined : { url, isOn: false };
    }
  }

  hangUp(): void {
    this.#streams.drop(this.context.callId);
  }
}
