import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, type McpSubscription, type StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { isRecord } from "../../core/json.ts";
import { plural } from "../../core/text.ts";
import { httpTransport } from "./http.ts";
import type { ListedTool } from "./listing.ts";
import { MAX_TIMEOUT_MS, type McpServerOptions } from "./options.ts";
import { ServerProcess } from "./process.ts";
import { watchReplies } from "./replies.ts";

const MAX_PAGES = 1000;
/** For requests that we can do without. */
const COURTESY_MS = 2000;
const RAW_RESULT = z.object({ raw: z.record(z.string(), z.unknown()) });
const { version }: { version: string } = createRequire(import.meta.url)("../../../package.json");

/** One life of a server process, or one HTTP session. It never sends a call twice, and leaves timeouts to its caller. */
export class Connection {
  /** The server has said that its tools changed, or can no longer tell us. */
  isStale = false;
  readonly process: ServerProcess | undefined;

  readonly #transport: ServerProcess | StreamableHTTPClientTransport;
  readonly #client = new Client(
    { name: "fairlead", version },
    { versionNegotiation: { mode: "auto" }, inputRequired: { autoFulfill: false }, logger: {} },
  );
  #subscription: McpSubscription | undefined;
  #closing: Promise<void> | undefined;
  #calls = 0;
  #isRetired = false;

  constructor(options: McpServerOptions) {
    this.#transport = "url" in options ? httpTransport(options) : new ServerProcess(options);
    this.process = this.#transport instanceof ServerProcess ? this.#transport : undefined;
    watchReplies(this.#transport);
    this.#client.setNotificationHandler("notifications/tools/list_changed", () => {
      this.isStale = true;
    });
  }

  get isGone(): boolean {
    return this.#client.transport === undefined;
  }

  /** It can take a call. */
  get isOpen(): boolean {
    return !this.isGone && this.process?.ending === undefined && !this.#isRetired;
  }

  get isLegacy(): boolean {
    return this.#client.getProtocolEra() === "legacy";
  }

  get hasSession(): boolean {
    return "sessionId" in this.#transport && this.#transport.sessionId !== undefined;
  }

  get protocolVersion(): string {
    return this.#client.getNegotiatedProtocolVersion() ?? "unknown";
  }

  /** Asks which era the server speaks, unless it is known to be the older one. Ends early only through `close`. */
  async open(isLegacy: boolean): Promise<void> {
    await this.#client.connect(this.#transport, {
      timeout: MAX_TIMEOUT_MS,
      ...(isLegacy && { prior: { kind: "legacy" } }),
    });
  }

  /** Every page of the server's tools, as it wrote them. */
  async listTools(signal: AbortSignal): Promise<unknown[]> {
    await this.#subscribe();
    this.isStale = false;
    const entries: unknown[] = [];
    const cursors = new Set<string>();
    for (let cursor: string | undefined; cursors.size < MAX_PAGES; cursors.add(cursor)) {
      const page = await this.#page(cursor, signal);
      if (!Array.isArray(page.tools)) throw new Error("its reply to tools/list holds no list of tools");
      for (const entry of page.tools) entries.push(entry);
      if (typeof page.nextCursor !== "string" || cursors.has(page.nextCursor)) return entries;
      if (page.nextCursor === "" && page.tools.length === 0) return entries;
      cursor = page.nextCursor;
    }
    throw new Error(`its list of tools goes on for more than ${plural(MAX_PAGES, "page")}`);
  }

  /** The result, as the server wrote it. */
  async call({ name, inputSchema }: ListedTool, input: unknown, signal: AbortSignal): Promise<Record<string, unknown>> {
    this.#calls++;
    try {
      // Given a definition, the SDK does not resend after a header mismatch; given no output schema, it judges no result.
      const toolDefinition = { name, inputSchema: { ...inputSchema, type: "object" as const } };
      const result = await this.#client.callTool(
        { name, arguments: isRecord(input) ? input : {} },
        { signal, timeout: MAX_TIMEOUT_MS, toolDefinition },
      );
      return RAW_RESULT.parse(result).raw;
    } finally {
      if (--this.#calls === 0 && this.#isRetired) void this.close();
    }
  }

  /** Takes no more calls, and closes once those in flight have their own answers. */
  retire(): void {
    this.#isRetired = true;
    if (this.#calls === 0) void this.close();
  }

  /** Never rejects. */
  close(): Promise<void> {
    this.#isRetired = true;
    this.#closing ??= this.#close().catch(() => {});
    return this.#closing;
  }

  async #close(): Promise<void> {
    if ("terminateSession" in this.#transport) {
      const ended = this.#transport.terminateSession().catch(() => {});
      await Promise.race([ended, sleep(COURTESY_MS, undefined, { ref: false })]);
    }
    await this.#transport.close();
  }

  async #page(cursor: string | undefined, signal: AbortSignal): Promise<Record<string, unknown>> {
    const request = { method: "tools/list", ...(cursor !== undefined && { params: { cursor } }) };
    try {
      return (await this.#client.request(request, RAW_RESULT, { signal, timeout: MAX_TIMEOUT_MS })).raw;
    } catch (error) {
      // Some servers have tools without declaring them, so all are asked.
      const hasNone = !this.#client.getServerCapabilities()?.tools && this.isOpen && !signal.aborted;
      if (hasNone && cursor === undefined) return { tools: [] };
      throw error;
    }
  }

  /** In the newer era, changes are announced only on a stream that we hold open. */
  async #subscribe(): Promise<void> {
    if (this.#subscription || this.isLegacy || !this.#client.getServerCapabilities()?.tools?.listChanged) return;
    const listening = this.#client.listen({ toolsListChanged: true }, { timeout: COURTESY_MS });
    this.#subscription = await listening.catch(() => undefined);
    void this.#subscription?.closed.finally(() => {
      this.#subscription = undefined;
      this.isStale = true;
    });
  }
}
