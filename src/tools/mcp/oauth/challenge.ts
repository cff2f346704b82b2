import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Account } from "./account.ts";
import { readChallenge } from "./discovery.ts";
import type { Challenge } from "./token-file.ts";

const TIMEOUT_MS = 20_000;

/** Connects and lists with no token, to hear how the server turns that away. Nothing, if it does not. */
export async function askForChallenge({ url, headers }: Account, cancel: AbortSignal): Promise<Challenge | undefined> {
  let challenge: Challenge | undefined;
  let hasAnswered = false;
  const transport = new StreamableHTTPClientTransport(url, {
    requestInit: { headers },
    async fetch(address, init) {
      const response = await fetch(address, init);
      hasAnswered = true;
      if (response.status === 401) challenge ??= readChallenge(response);
      return response;
    },
  });
  const client = new Client(
    { name: "fairlead", version: "login" },
    { versionNegotiation: { mode: "auto" }, logger: {} },
  );
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(TIMEOUT_MS)]);
  const close = () => void transport.close().catch(() => {});
  signal.addEventListener("abort", close);
  try {
    await client.connect(transport, { signal });
    await client.request({ method: "tools/list" }, z.unknown(), { signal });
    await transport.terminateSession();
  } catch (error) {
    // Any answer will do: a server on the older SSE transport refuses all of this, yet may publish its metadata.
    if (!hasAnswered) throw signal.aborted ? signal.reason : error;
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
  return challenge;
}
