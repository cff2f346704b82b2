import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { messageOf, rejectUnknownOptions } from "../../core/errors.ts";
import { isJson } from "../../core/json.ts";
import type { TokenUsage } from "../../core/model.ts";
import { objectOf, objectsOf } from "../../models/fields.ts";
import { DEFAULT_USAGE, replyFor } from "../script.ts";
import { imagesIn } from "./images.ts";
import { Ledger } from "./ledger.ts";
import { demand } from "./rules.ts";
import type {
  Dialect,
  FakeOptions,
  FakeProvider,
  FakeRequest,
  FakeScript,
  FakeTurn,
  Fault,
  FullTurn,
  RawEvent,
} from "./types.ts";

const BYTES_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1500;
const LONG_RUN_MEMORY = 1000;

export async function startFake(dialect: Dialect, script: FakeScript, options: FakeOptions): Promise<FakeProvider> {
  rejectUnknownOptions("A fake provider", options, [
    "apiKey",
    "acceptsRefs",
    "contextWindow",
    "maxImages",
    "keepsRequests",
    "models",
  ]);
  const { contextWindow, keepsRequests = true, maxImages = dialect.limits.images } = options;
  const requests: FakeRequest[] = [];
  const refusals: string[] = [];
  const ledger = new Ledger(dialect, keepsRequests ? Infinity : LONG_RUN_MEMORY);
  let serial = 0;
  const attempts = new Map<number, number>();

  function refuse(response: ServerResponse, status: number, message: string): void {
    refusals.push(message);
    sendStatus(response, dialect, { status, message });
  }

  async function respond(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url: path = "", headers, method } = incoming;
    const text = new TextDecoder("utf-8", { fatal: true }).decode(await buffer(incoming));
    if (method !== "POST" || !isServed(path, dialect)) return refuse(response, 404, `Nothing is at ${path}.`);
    const body = objectOf(JSON.parse(text));
    const request = { path, headers, text, body };
    if (!keepsRequests) requests.length = 0;
    requests.push(request);
    const number = ++serial;
    const key = headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization?.replace(/^Bearer /, "");
    if (options.apiKey !== undefined && key !== options.apiKey) return refuse(response, 401, "The API key is wrong.");
    const [bytes, images] = [Buffer.byteLength(text), imagesIn(text)];
    if (bytes > dialect.limits.bytes)
      return refuse(response, 413, `The request is larger than ${dialect.limits.bytes} bytes.`);
    demand(images.count <= maxImages, `Too many images: ${images.count} > ${maxImages}.`);
    demand(isJson(body), "The body holds ill-formed Unicode, or is nested too deeply.");
    dialect.check(request, options);
    const messages = dialect.messages?.(body) ?? objectsOf(body.messages);
    const record = ledger.check(body, messages);

    const counted = Math.ceil((bytes - images.length) / BYTES_PER_TOKEN) + images.count * TOKENS_PER_IMAGE;
    const inputTokens = contextWindow === undefined ? DEFAULT_USAGE.inputTokens : counted;
    if (contextWindow !== undefined && inputTokens > contextWindow) {
      return sendStatus(response, dialect, { status: 400, body: dialect.overflow(inputTokens, contextWindow) });
    }
    const usage = { ...DEFAULT_USAGE, inputTokens };
    const compaction = dialect.compact?.(request, usage);
    if (Array.isArray(compaction)) return sendEvents(response, dialect, compaction);
    if (compaction) return sendStatus(response, dialect, { status: 200, body: compaction });

    const step = messages.filter(({ role }) => role === "assistant").length;
    const turn: FakeTurn = await replyFor(script, { step, ...dialect.view(messages) });
    const answer = dialect.answer(complete(turn, number, usage), body);
    const events = turn.events ?? answer.events;
    const attempt = attempts.get(step) ?? 0;
    const fault = turn.faults?.[attempt];
    if (fault) attempts.set(step, attempt + 1);
    else record(turn.events ? undefined : answer.message);

    if (!fault) sendEvents(response, dialect, events);
    else if ("status" in fault) sendStatus(response, dialect, fault);
    else if ("events" in fault) sendEvents(response, dialect, fault.events);
    else sendEvents(response, dialect, events.slice(0, fault.after), fault.cut);
  }

  const server = createServer((incoming, response) => {
    respond(incoming, response).catch((error: unknown) => {
      // A client that hangs up before it has sent its request has been refused nothing.
      if (incoming.complete && !response.headersSent) refuse(response, 400, messageOf(error));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const address = server.address();
  const url = `http://127.0.0.1:${typeof address === "string" ? address : address?.port}${dialect.basePath}`;
  const { apiKey = "not-a-real-key", models } = options;
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  const provider = { api: dialect.api, baseUrl: url, apiKey, ...(models && { models }) };
  return { url, provider, requests, refusals, close, [Symbol.asyncDispose]: close };
}

function isServed(url: string, { path }: Dialect): boolean {
  const [asked = ""] = url.split("?");
  return typeof path === "string" ? asked === path : path.test(asked);
}

function complete(turn: FakeTurn, serial: number, usage: TokenUsage): FullTurn {
  const calls = (turn.calls ?? []).map(({ id, tool, input = {}, arguments: text, fields, toolset }, index) => ({
    id: id ?? `fake_${serial}_${index}`,
    tool,
    arguments: text ?? JSON.stringify(input),
    fields,
    toolset,
  }));
  return { ...turn, text: turn.text ?? "", calls, usage: { ...usage, ...turn.usage } };
}

function sendStatus(response: ServerResponse, dialect: Dialect, fault: Extract<Fault, { status: number }>): void {
  const {
    status,
    message = "A scripted failure.",
    body = dialect.errorBody(status, message),
    retryAfterSeconds,
  } = fault;
  response.writeHead(status, {
    "content-type": "application/json",
    ...(retryAfterSeconds !== undefined && { "retry-after": String(retryAfterSeconds) }),
    ...fault.headers,
  });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

function sendEvents(
  response: ServerResponse,
  dialect: Dialect,
  events: RawEvent[],
  ending: Extract<Fault, { cut: string }>["cut"] = "end",
): void {
  const frames = events.map((event) => (typeof event === "string" ? event : dialect.frame(event)));
  response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  for (const frame of frames) response.write(frame);
  if (ending === "end") response.end();
  else if (ending === "reset") response.socket?.end();
}
