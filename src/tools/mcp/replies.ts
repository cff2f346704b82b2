import type { JSONRPCMessage, RequestId, Transport } from "@modelcontextprotocol/client";

/** Outside the range that JSON-RPC reserves, and like no code that a server would choose. */
export const LOST_REPLY = -7_300_001;

const READ_BY_US = /^(tools|resources|prompts|completion|tasks)\//;
/** The least that passes for any of those results, in either era. */
const ACCEPTABLE = {
  resultType: "complete",
  ttlMs: 0,
  cacheScope: "private",
  tools: [],
  content: [],
  resources: [],
  resourceTemplates: [],
  contents: [],
  prompts: [],
  messages: [],
  completion: { values: [] },
};

/** Stands in for a reply that will never come. */
export function lostReply(id: RequestId, message: string): JSONRPCMessage {
  return { jsonrpc: "2.0", id, error: { code: LOST_REPLY, message } };
}

/**
 * Mends two habits of the SDK. It rejects a whole listing or result for one sloppy field, so those reach us unjudged,
 * as `result.raw`, whatever their `resultType`. And it waits for ever on a reply stream that has ended, so that
 * fails the request. Call this before connecting: the SDK then runs the handler set here ahead of its own.
 */
export function watchReplies(transport: Transport): void {
  const awaited = new Set<RequestId | undefined>();
  const send = transport.send.bind(transport);
  transport.send = async (message, options) => {
    if (!("id" in message && "method" in message && READ_BY_US.test(message.method))) return send(message, options);
    const { id } = message;
    awaited.add(id);
    const onRequestStreamEnd = () => {
      if (awaited.has(id)) transport.onmessage?.(lostReply(id, "the connection ended with no readable reply"));
    };
    try {
      await send(message, { ...options, onRequestStreamEnd });
    } catch (error) {
      awaited.delete(id);
      throw error;
    }
  };
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- a transport is not an event target
  transport.onmessage = (message: JSONRPCMessage) => {
    if ("method" in message) return;
    const wasAwaited = awaited.delete(message.id) || awaited.delete(Number(message.id));
    if (wasAwaited && "result" in message) message.result = { ...ACCEPTABLE, raw: message.result };
  };
}
