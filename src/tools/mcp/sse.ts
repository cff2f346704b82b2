import { SSEClientTransport, SseError } from "@modelcontextprotocol/client";
import { httpSettings } from "./http.ts";
import type { ServerAccess } from "./oauth/access.ts";
import type { HttpServerOptions } from "./options.ts";

/** The HTTP transport of protocol 2024-11-05, in which one long stream is the session and carries every reply. */
export function sseTransport(options: HttpServerOptions, access: ServerAccess): SSEClientTransport {
  const { url, requestInit, fetch } = httpSettings(options, access);
  // The SDK reduces what goes wrong here to a sentence, without its status or cause.
  let failure: unknown;
  const transport = new SSEClientTransport(url, {
    requestInit,
    async fetch(target, init) {
      try {
        const response = await fetch(target, init);
        if (response.status < 400) return response;
        const text = await response.text().catch(() => "");
        throw Object.assign(new Error(text || response.statusText), { status: response.status });
      } catch (error) {
        failure = error;
        throw error;
      }
    },
  });
  const start = transport.start.bind(transport);
  transport.start = () => start().catch((error: unknown) => Promise.reject(failure ?? error));
  // Left alone, a broken stream would reconnect as a session that nobody has initialised, and its calls would hang.
  // oxlint-disable-next-line unicorn/prefer-add-event-listener -- a transport is not an event target
  transport.onerror = (error) => {
    if (error instanceof SseError) queueMicrotask(() => void transport.close());
  };
  return transport;
}
