import { isLegacyJsonRpcMethod, isV1JsonRpcMethod } from "@a2a-js/sdk/compat/v0_3";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import {
  A2A_ERROR_CODE,
  A2AError,
  ContentTypeNotSupportedError,
  RequestMalformedError,
  toJsonRpcError,
  VersionNotSupportedError,
} from "@a2a-js/sdk/errors";
import { JsonRpcTransportHandler, ServerCallContext } from "@a2a-js/sdk/server";
import { FairleadError } from "../../core/errors.ts";
import { isJsonObject, isRecord, type Json, type JsonObject } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import { PRIVATE_HEADERS } from "../api/route.ts";
import { eventStream, SSE_HEADERS } from "../api/sse.ts";
import { isJsonType, readJson } from "../body.ts";
import { Refusal } from "../refusal.ts";
import { versionIn, VERSIONS } from "./dialect.ts";
import { type Exchange, Handler, type Parts } from "./handler.ts";
import { shapeProblem, withLegacyDefaults } from "./shape.ts";

type Incoming = Pick<Exchange, "request" | "caller" | "card" | "base">;
type RpcError = { code: number; message: string };

const failure = (id: Json, error: RpcError, status = 200) =>
  Response.json({ jsonrpc: "2.0", id, error }, { status, headers: PRIVATE_HEADERS });

/** Answers one JSON-RPC request, in its own dialect. A limit of the server's is thrown, for its usual HTTP status. */
export async function answerRpc(parts: Parts, incoming: Incoming, maxBytes: number): Promise<Response> {
  const { request } = incoming;
  if (!isJsonType(request))
    return failure(
      null,
      toJsonRpcError(new ContentTypeNotSupportedError("Send `Content-Type: application/json`.")),
      415,
    );
  let body;
  try {
    body = await readJson(request, maxBytes);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "usage") throw error;
    return failure(null, { code: A2A_ERROR_CODE.PARSE_ERROR, message: error.message });
  }
  const id = isJsonObject(body) ? (body.id ?? null) : null;
  const hasGoodId = id === null || typeof id === "string" || Number.isInteger(id);
  if (!isJsonObject(body) || body.jsonrpc !== "2.0" || typeof body.method !== "string" || !hasGoodId) {
    const message = 'The body must be one JSON-RPC request, with `"jsonrpc": "2.0"` and a `method`.';
    return failure(hasGoodId ? id : null, { code: A2A_ERROR_CODE.INVALID_REQUEST, message });
  }

  // The dialects share no method's name, so a request that names no version is still understood.
  const method = shorten(body.method, 80);
  const spoken = isV1JsonRpcMethod(method) ? "1.0" : isLegacyJsonRpcMethod(method) ? "0.3" : undefined;
  const problem = versionProblem(versionIn(request), spoken, method);
  if (problem) return failure(id, toJsonRpcError(new VersionNotSupportedError(problem)));
  if (!spoken)
    return failure(id, { code: A2A_ERROR_CODE.METHOD_NOT_FOUND, message: `A2A has no method \`${method}\`.` });
  return dispatch(parts, { ...incoming, isLegacy: spoken === "0.3" }, { ...body, id, params: body.params ?? {} });
}

function versionProblem(named: string | undefined, spoken: string | undefined, method: string): string | undefined {
  if (named === undefined) return undefined;
  if (!VERSIONS.some((version) => version === named))
    return `A2A ${shorten(named, 20)} is not supported. This server speaks ${VERSIONS.join(" and ")}.`;
  if ((spoken ?? named) === named) return undefined;
  return `\`${method}\` is a method of A2A ${spoken}, and the request names ${named}. Send \`A2A-Version: ${spoken}\`.`;
}

async function dispatch(
  parts: Parts,
  given: Omit<Exchange, "signal">,
  body: JsonObject & { id: Json; params: Json },
): Promise<Response> {
  const { service, mask } = parts;
  const { request, caller, isLegacy } = given;
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, request.signal, service.stopping]);
  const refuse = (error: unknown) => {
    if (service.stopping.aborted && !(error instanceof A2AError)) throw error;
    const told =
      error instanceof FairleadError && error.code === "usage" ? new RequestMalformedError(mask(error.message)) : error;
    if (!(told instanceof A2AError)) throw told;
    return failure(
      body.id,
      isLegacy ? LegacyJsonRpcTransportHandler.mapToLegacyJSONRPCError(told) : toJsonRpcError(told),
    );
  };

  const problem = shapeProblem(body.params);
  if (problem) return refuse(new RequestMalformedError(problem));

  const params = isLegacy ? withLegacyDefaults(body.params) : body.params;
  const { handler, thrown } = watched(new Handler(parts, { ...given, signal }));
  const transport = isLegacy ? new LegacyJsonRpcTransportHandler(handler) : new JsonRpcTransportHandler(handler);
  const reply = await transport.handle({ ...body, params }, new ServerCallContext());
  if (thrown.length > 0) return refuse(thrown[0]);
  if (!(Symbol.asyncIterator in reply)) {
    // No method of ours threw, so it was the SDK's reading of the parameters.
    const isUnread = "error" in reply && isRecord(reply.error) && reply.error.code === A2A_ERROR_CODE.INTERNAL_ERROR;
    if (isUnread) return refuse(new RequestMalformedError("`params` does not have the shape that this method takes."));
    return Response.json(reply, { headers: PRIVATE_HEADERS });
  }

  // Nothing has been done yet: a stream's work begins when its first event is asked for.
  over.signal.addEventListener("abort", service.streamSlots.take(caller.principal));
  try {
    const frames = framesOf(await reply.next(), reply);
    request.signal.throwIfAborted();
    return new Response(eventStream(service, request, frames, over), { headers: SSE_HEADERS });
  } catch (error) {
    over.abort();
    return request.signal.aborted ? new Response(null, { status: 499 }) : refuse(error);
  }
}

/** Notes what the handler's methods throw. The SDK would tell the caller the text of any error, and hide a 429. */
function watched(target: Handler): { handler: Handler; thrown: unknown[] } {
  const thrown: unknown[] = [];
  const get = (_: Handler, name: keyof Handler) => (params: unknown) => {
    // oxlint-disable-next-line typescript/unbound-method -- it is applied to its own object
    const result: unknown = Reflect.apply(target[name], target, [params]);
    if (result instanceof Promise) result.catch((error: unknown) => thrown.push(error));
    return result;
  };
  return { handler: new Proxy(target, { get }), thrown };
}

async function* framesOf(first: IteratorResult<object>, rest: AsyncIterable<object>): AsyncGenerator<string> {
  if (!first.done) yield frameOf(first.value);
  for await (const reply of rest) yield frameOf(reply);
}

function frameOf(reply: object): string {
  const result = "result" in reply && isRecord(reply.result) ? reply.result : {};
  // A 0.3 stream also ends when it is the caller's turn, and must say so.
  const isPause =
    result.kind === "status-update" && isRecord(result.status) && String(result.status.state).endsWith("-required");
  return `data: ${JSON.stringify(isPause ? { ...reply, result: { ...result, final: true } } : reply)}\n\n`;
}
