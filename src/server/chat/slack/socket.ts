import type * as SocketMode from "@slack/socket-mode";
import type { Line } from "../line.ts";
import { fetchUntil, type SlackApi } from "./api.ts";

/** So that a connection which is dropped at once is not made again in a tight loop. */
const RECONNECT_MS = 250;

interface Envelope {
  body: unknown;
  ack(this: void): Promise<void>;
}

/**
 * Keeps a Socket Mode connection, and acknowledges what `handle` has taken. The line reconnects, and not the library:
 * that gives up at a network error, with a rejection that nothing can catch.
 */
export function keepSocket(
  { SocketModeClient }: typeof SocketMode,
  { api, line, appToken }: { api: SlackApi; line: Line; appToken: string },
  handle: (body: unknown) => Promise<void>,
): void {
  line.keep(async (signal) => {
    const client = new SocketModeClient({
      appToken,
      autoReconnectEnabled: false,
      logger: api.logger,
      clientOptions: {
        ...api.clientOptions,
        fetch: fetchUntil(AbortSignal.any([signal, AbortSignal.timeout(10_000)])),
      },
    });
    client.on("slack_event", ({ body, ack }: Envelope) => {
      handle(body)
        .then(() => ack())
        .catch((error: unknown) => line.warn("chat event not acknowledged", error));
    });
    const ended = new Promise((resolve) => client.once("disconnected", resolve));
    const hangUp = () => void client.disconnect();
    signal.addEventListener("abort", hangUp);
    try {
      await client.start();
      await ended;
    } catch (error) {
      throw api.failureOf("apps.connections.open", error);
    } finally {
      signal.removeEventListener("abort", hangUp);
    }
    await line.pause(RECONNECT_MS);
  });
}
