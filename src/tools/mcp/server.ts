import { ToolError } from "../../core/errors.ts";
import { canonical } from "../../core/json.ts";
import { retryDelay } from "../../core/retry.ts";
import type { LeafTool, Tool, ToolContext } from "../../core/tool.ts";
import type { Listing, Toolset } from "../../core/toolset.ts";
import type { Connection } from "./connection.ts";
import { type ListedTool, readListing } from "./listing.ts";
import { DEFAULT_CONNECT_TIMEOUT_MS, type McpServerOptions, toolPrefix } from "./options.ts";

const BACKOFF = { attempts: Infinity, initialDelayMs: 2000, maxDelayMs: 60_000 };

interface Known {
  tools: Readonly<Record<string, Tool>>;
  /** Each tool's definition, by the server's name for it. */
  definitions: ReadonlyMap<string, string>;
  warnings: string[];
}

interface Outage {
  error: unknown;
  failures: number;
  retryAt: number;
  /** It took the whole connect timeout to fail. */
  wasSilent: boolean;
}

/** One server's tools, across its restarts, from the first listing until `close`. */
export class SupervisedServer implements Toolset<Tool> {
  readonly #name: string;
  readonly #options: McpServerOptions;
  readonly #connectTimeoutMs: number;
  readonly #life = new AbortController();
  #known: Known | undefined;
  #connection: Connection | undefined;
  /** The current connection, and any earlier ones that are still finishing their calls. */
  #live: Connection[] = [];
  #connecting: Promise<Connection> | undefined;
  #refreshing: Promise<void> | undefined;
  #outage: Outage | undefined;
  #isLegacy = false;

  constructor(name: string, options: McpServerOptions) {
    this.#name = name;
    this.#options = options;
    this.#connectTimeoutMs = options.connectTimeoutMs ?? DEFAULT_CONNECT_TIMEOUT_MS;
  }

  async list(listing: Listing): Promise<Readonly<Record<string, Tool>>> {
    if (!this.#known) await this.#start();
    else if (this.#connection?.isOpen && this.#connection.isStale) {
      this.#refreshing ??= this.#refresh(this.#connection).finally(() => (this.#refreshing = undefined));
    }
    await this.#refreshing;
    if (!this.#known) throw this.#outage?.error;
    for (const warning of this.#known.warnings) listing.warn(warning);
    return this.#known.tools;
  }

  async close(): Promise<void> {
    this.#life.abort(new Error("it has been closed"));
    await this.#connecting?.catch(() => {});
    await Promise.all(this.#live.map((connection) => connection.close()));
  }

  async #start(): Promise<void> {
    const outage = this.#outage;
    if (outage && Date.now() < outage.retryAt) return;
    const started = this.#connect().catch(() => {});
    // A silent server holds up one listing. After that it is tried in the background.
    if (!outage?.wasSilent) await started;
  }

  #connect(): Promise<Connection> {
    if (this.#connection?.isOpen) return Promise.resolve(this.#connection);
    this.#connecting ??= this.#open().finally(() => (this.#connecting = undefined));
    return this.#connecting;
  }

  async #open(): Promise<Connection> {
    const startedAt = Date.now();
    try {
      const { connect } = await import("./connect.ts");
      const how = { isLegacy: this.#isLegacy, signal: this.#life.signal };
      const { connection, entries } = await connect(this.#name, this.#options, how);
      this.#connection = connection;
      this.#live = [...this.#live.filter(({ isGone }) => !isGone), connection];
      this.#isLegacy = connection.isLegacy;
      this.#outage = undefined;
      this.#learn(entries);
      return connection;
    } catch (error) {
      const failures = (this.#outage?.failures ?? 0) + 1;
      const retryAt = Date.now() + (retryDelay(BACKOFF, failures, Math.random()) ?? 0);
      this.#outage = { error, failures, retryAt, wasSilent: Date.now() - startedAt >= this.#connectTimeoutMs };
      this.#isLegacy = false;
      throw error;
    }
  }

  /** If this fails the last list stands, and the next call connects afresh, which lists again. */
  async #refresh(connection: Connection): Promise<void> {
    try {
      this.#learn(await connection.listTools(AbortSignal.timeout(Math.ceil(this.#connectTimeoutMs))));
    } catch {
      connection.retire();
    }
  }

  #learn(entries: unknown[]): void {
    const { tools, warnings } = readListing(this.#name, entries);
    const definitions = new Map(tools.map((listed) => [listed.name, canonical(listed)]));
    const last = this.#known;
    if (last?.definitions.size === definitions.size && tools.every(({ name }) => this.#isCurrent(name, definitions))) {
      this.#known = { ...last, warnings };
      return;
    }
    const named = tools.map((listed) => [toolPrefix(this.#name) + listed.name, this.#toTool(listed, definitions)]);
    this.#known = { tools: Object.freeze(Object.fromEntries(named)), definitions, warnings };
  }

  #isCurrent(name: string, definitions: Known["definitions"]): boolean {
    return this.#known?.definitions.get(name) === definitions.get(name);
  }

  #toTool(listed: ListedTool, definitions: Known["definitions"]): LeafTool {
    const { trusted = false, timeoutMs } = this.#options;
    const { description, inputSchema, outputSchema } = listed;
    return {
      kind: "leaf",
      description,
      inputSchema,
      outputSchema,
      effect: trusted && listed.readOnlyHint ? "read" : "write",
      ...(trusted && listed.idempotentHint && { idempotent: true }),
      timeoutMs,
      execute: (input, context) => this.#call(listed, definitions, input, context),
    };
  }

  async #call(listed: ListedTool, definitions: Known["definitions"], input: unknown, context: ToolContext) {
    const { signal } = context;
    const { callFailure, isSessionLost, readResult } = await import("./connect.ts");
    for (let isFirst = true; ; isFirst = false) {
      const connection = await this.#connect();
      if (signal.aborted) throw new ToolError("The call was cancelled before it was sent.", { kind: "transient" });
      if (!this.#isCurrent(listed.name, definitions)) {
        const message = `Not sent: the MCP server \`${this.#name}\` has changed or removed \`${listed.name}\`.`;
        throw new ToolError(message, { kind: "transient" });
      }
      const { hasSession, process } = connection;
      // A server is shared, so its connections go on the record of the latest call.
      if (process)
        process.onEgress = (decision) => void context.record({ type: "egress", ...decision }).catch(() => {});
      let result: Record<string, unknown>;
      try {
        result = await connection.call(listed, input, signal);
      } catch (error) {
        const isUnread = hasSession && isSessionLost(error);
        if (isUnread) connection.retire();
        if (isUnread && isFirst) continue;
        throw callFailure(this.#name, error, connection.process?.ending);
      }
      return readResult(listed, result);
    }
  }
}
