import type { RunEvent } from "../core/journal/events.ts";
import type { Run } from "../core/journal/view.ts";
import type { Limits } from "../core/limits.ts";
import type * as Api from "./api/types.ts";
import type { Identity } from "./identity.ts";

// This file imports only types, and uses only what a browser has.

export type * from "./api/types.ts";

export interface ClientOptions {
  /** The server's address, with any path that it is mounted under. */
  url: string | URL;
  /** An API key or a JWT. A function is asked before each request. */
  token: string | (() => string | Promise<string>);
  fetch?: typeof fetch;
}

export interface RequestOptions {
  signal?: AbortSignal;
}

export interface ActOptions extends RequestOptions {
  /** Seconds to wait for the run to rest, up to 60. Without it, the reply comes once the input is stored. */
  wait?: number;
}

/** The last item of `stream`: the run as it rests. */
export interface StreamEnd {
  type: "end";
  run: Run;
}

/** A reply other than a success. `code` is the server's, such as `not_found`, or `http` if it gave none. */
export class ApiError extends Error {
  override readonly name: string = "ApiError";
  readonly status: number;
  readonly code: string;
  readonly retryAfterMs: number | undefined;

  constructor(response: Response, error: { code: string; message: string } | undefined) {
    super(error?.message ?? `The server answered with HTTP ${response.status}.`);
    this.status = response.status;
    this.code = error?.code ?? "http";
    this.retryAfterMs = Number(response.headers.get("retry-after")) * 1000 || undefined;
  }
}

/** A stream gives up after so many attempts in a row that bring nothing, which takes about a minute. */
const ATTEMPTS = 16;
const MAX_DELAY_MS = 5000;
/** A connection that lasts so long was sound, though its run had nothing to say. */
const SOUND_MS = 5000;
/** Three missed heartbeats. */
const SILENCE_MS = 45_000;

export type Client = ReturnType<typeof createClient>;

export function createClient({ url, token, fetch: send = (...args) => fetch(...args) }: ClientOptions) {
  const base = `${new URL(url).href.replace(/\/+$/, "")}/v1`;

  async function request(path: string[], query: object, init: RequestInit): Promise<Response> {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)])).toString();
    const headers = new Headers(init.headers);
    headers.set("authorization", `Bearer ${typeof token === "function" ? await token() : token}`);
    const address = `${base}/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
    const response = await send(address, { ...init, headers });
    if (response.ok) return response;
    throw new ApiError(response, (await jsonOf<Failure>(response).catch(() => {}))?.error);
  }

  async function get<T>(path: string[], { signal, ...query }: RequestOptions = {}): Promise<T> {
    return jsonOf(await request(path, query, { signal }));
  }

  async function post<T = Run>(path: string[], { signal, wait, ...body }: ActOptions = {}, more = {}): Promise<T> {
    const headers = { "content-type": "application/json", ...more };
    return jsonOf(await request(path, { wait }, { method: "POST", headers, body: JSON.stringify(body), signal }));
  }

  /** Each stored event once, and streamed text, until the run rests. It reconnects from its cursor. */
  async function* stream(
    runId: string,
    { after = 0, signal }: RequestOptions & { after?: number } = {},
  ): AsyncGenerator<RunEvent | StreamEnd, void> {
    for (let attempts = 1; ; attempts++) {
      const connection = new AbortController();
      const either = AbortSignal.any([connection.signal, ...(signal ? [signal] : [])]);
      let failure: unknown = new Error("The stream ended before the run rested.");
      let openedAt = Infinity;
      try {
        const response = await request(["runs", runId, "stream"], { after }, { signal: either });
        openedAt = Date.now();
        for await (const frame of framesOf(response)) {
          const data = /^data: (.*)$/ms.exec(frame)?.[1];
          if (data === undefined) continue;
          attempts = 0;
          if (frame.startsWith("event: end\n")) return yield { type: "end", run: JSON.parse(data) };
          const event: RunEvent = JSON.parse(data);
          after = Math.max(after, event.cursor);
          yield event;
        }
      } catch (error) {
        if (error instanceof ApiError && error.status < 500 && error.status !== 429) throw error;
        failure = error;
      } finally {
        connection.abort();
      }
      signal?.throwIfAborted();
      if (Date.now() - openedAt >= SOUND_MS) attempts = 0;
      if (attempts >= ATTEMPTS) throw failure;
      const asked = (failure instanceof ApiError && failure.retryAfterMs) || 0;
      const backoff = Math.min(MAX_DELAY_MS, 100 * 2 ** attempts) * (0.75 + Math.random() / 2);
      await pause(Math.max(asked, backoff), signal);
    }
  }

  return {
    start: ({ idempotencyKey, ...rest }: Api.StartBody & ActOptions & { idempotencyKey?: string }) =>
      post(["runs"], rest, idempotencyKey === undefined ? {} : { "idempotency-key": idempotencyKey }),
    list: (query?: Api.RunQuery & RequestOptions) => get<Api.Page<Run>>(["runs"], query),
    get: (runId: string, options?: RequestOptions) => get<Run>(["runs", runId], options),
    events: (runId: string, query?: { after?: number; limit?: number } & RequestOptions) =>
      get<Api.EventPage>(["runs", runId, "events"], query),
    stream,
    send: (runId: string, options: Api.MessageBody & ActOptions) => post(["runs", runId, "messages"], options),
    signal: (runId: string, options: { name: string; value?: unknown; key?: string } & ActOptions) =>
      post(["runs", runId, "signals"], options),
    resume: (runId: string, options?: { limits?: Limits } & ActOptions) => post(["runs", runId, "resume"], options),
    cancel: (runId: string, options?: { reason?: string } & ActOptions) => post(["runs", runId, "cancel"], options),
    planUndo: (runId: string, query?: { to?: string } & RequestOptions) =>
      get<Api.UndoPlan>(["runs", runId, "undo"], query),
    undo: (runId: string, options?: { to?: string; digest?: string } & ActOptions) =>
      post(["runs", runId, "undo"], options),
    artifacts: (runId: string, options?: RequestOptions) =>
      get<Api.Page<Api.Artifact>>(["runs", runId, "artifacts"], options),
    /** The response's body is the file. */
    artifact: (runId: string, path: string, { signal }: RequestOptions = {}) =>
      request(["runs", runId, "artifacts", ...path.split("/")], {}, { signal }),
    budget: (runId: string, options?: RequestOptions) =>
      get<Api.Page<Api.BudgetLine>>(["runs", runId, "budget"], options),
    diff: (runId: string, options?: RequestOptions) => get<Api.WorkspaceDiff>(["runs", runId, "diff"], options),
    inbox: (query?: Api.WaitQuery & RequestOptions) => get<Api.Page<Api.InboxItem>>(["inbox"], query),
    screenshot: (waitId: string, options?: RequestOptions) =>
      get<Api.Screenshot>(["waits", waitId, "screenshot"], options),
    waits: (query?: Api.WaitQuery & RequestOptions) => get<Api.Page<Api.OpenWait>>(["waits"], query),
    getWait: (waitId: string, options?: RequestOptions) => get<Api.OpenWait>(["waits", waitId], options),
    approve: (waitId: string, options?: Api.ApproveBody & ActOptions) => post(["waits", waitId, "approve"], options),
    deny: (waitId: string, options?: { reason?: string } & ActOptions) => post(["waits", waitId, "deny"], options),
    answer: (waitId: string, options: { value: unknown } & ActOptions) => post(["waits", waitId, "answer"], options),
    settle: (callId: string, options: { happened: boolean; output?: unknown } & ActOptions) =>
      post(["calls", callId, "settle"], options),
    agents: (query?: { all?: boolean } & RequestOptions) => get<Api.Page<Api.AgentInfo>>(["agents"], query),
    tools: (agent: string, query?: { search?: string } & RequestOptions) =>
      get<Api.ToolList>(["agents", agent, "tools"], query),
    toolStats: (options?: RequestOptions) => get<Api.Page<Api.ToolStats>>(["tools", "stats"], options),
    approvals: (options?: RequestOptions) => get<Api.ApprovalList>(["approvals"], options),
    revokeApproval: (id: string, options?: RequestOptions) => post<Api.Approval>(["approvals", id, "revoke"], options),
    acceptProposal: (id: string, options?: { expiresInMs?: number } & RequestOptions) =>
      post<Api.Approval>(["proposals", id, "accept"], options),
    spend: (query?: Api.DayRange & RequestOptions) => get<Api.Page<Api.SpendRow>>(["spend"], query),
    triggers: (options?: RequestOptions) => get<Api.Page<Api.TriggerInfo>>(["triggers"], options),
    fire: (trigger: string, event?: Api.FireBody & RequestOptions) =>
      post<Api.Delivery & { isRepeat: boolean }>(["triggers", trigger, "fire"], event),
    deliveries: (query?: Api.DeliveryQuery & RequestOptions) => get<Api.Page<Api.Delivery>>(["deliveries"], query),
    delivery: (id: string, options?: RequestOptions) => get<Api.WholeDelivery>(["deliveries", id], options),
    replay: (id: string, options?: RequestOptions) => post<Api.Delivery>(["deliveries", id, "replay"], options),
    accounts: (options?: RequestOptions) => get<Api.Page<Api.Account>>(["accounts"], options),
    linkAccount: (server: string, options?: { scopes?: string[] } & RequestOptions) =>
      post<{ url: string; expiresAt: string }>(["accounts", server, "link"], options),
    unlinkAccount: (server: string, options?: RequestOptions) =>
      post<{ wasLinked: boolean; revoked: boolean }>(["accounts", server, "unlink"], options),
    me: (options?: RequestOptions) => get<Identity>(["me"], options),
  };
}

interface Failure {
  error?: { code: string; message: string };
}

async function jsonOf<T>(response: Response): Promise<T> {
  return JSON.parse(await response.text());
}

/** Whole frames, as this server writes them. It ends when the connection does, or falls silent. */
async function* framesOf({ body }: Response): AsyncGenerator<string> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const silence = setTimeout(() => void reader.cancel().catch(() => {}), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    rest += value;
    if (!value.includes("\n")) continue;
    const frames = rest.split("\n\n");
    rest = frames.pop() ?? "";
    yield* frames;
  }
}

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    signal?.addEventListener("abort", done);
  });
}
