import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import { canonical } from "../../core/json.ts";
import { retryDelay } from "../../core/retry.ts";
import { shorten } from "../../core/text.ts";
import type { LeafTool, Tool } from "../../core/tool.ts";
import type { Listing, Toolset } from "../../core/toolset.ts";
import { toolPrefix } from "../names.ts";
import type { Connection } from "./connection.ts";
import type { Link } from "./link.ts";
import type { Offer } from "./listing.ts";
import { ServerAccess } from "./oauth/access.ts";
import type { Operation } from "./operations.ts";
import { DEFAULT_CONNECT_TIMEOUT_MS, DEFAULT_MAX_TIMEOUT_MS, type McpServerOptions } from "./options.ts";
import { STANDS_FOR, type StandIn } from "./relayed.ts";

const BACKOFF = { attempts: Infinity, initialDelayMs: 2000, maxDelayMs: 60_000 };
/** How long the other tools wait for a server that has been given no `connectTimeoutMs`. */
const START_WAIT_MS = 10_000;
/** How long they wait for a changed list. */
const REFRESH_WAIT_MS = 5000;
const MAX_INSTRUCTIONS_LENGTH = 4000;
/** These may download a server before they start it, and so get the whole connect timeout. */
const LAUNCHERS = /^(npx|npm|pnpm|pnpx|yarn|bunx|deno|uvx?|pipx|go|docker|podman|cmd)(\.\w+)?$/i;

/** All that needs the SDK, which is loaded on first use. */
type Client = typeof import("./connect.ts");

interface Known {
  tools: Readonly<Record<string, Tool>>;
  /** Each tool's definition, by the server's name for it. */
  definitions: ReadonlyMap<string, string>;
  warnings: string[];
  instructions: string;
}

interface Outage {
  error: unknown;
  failures: number;
  retryAt: number;
  /** It kept a listing waiting for as long as it may. */
  wasSilent: boolean;
}

/** One server's tools, across its restarts, from the first listing until `close`. */
export class SupervisedServer implements Toolset<Tool> {
  readonly #name: string;
  readonly #options: McpServerOptions;
  readonly #access: ServerAccess;
  readonly #connectTimeoutMs: number;
  readonly #life = new AbortController();
  #link: Link | undefined;
  #known: Known | undefined;
  #connection: Connection | undefined;
  /** The current connection, and any earlier ones that are still finishing their calls. */
  #live: Connection[] = [];
  #connecting: Promise<Connection> | undefined;
  #starting: Promise<unknown> | undefined;
  #refreshing: Promise<void> | undefined;
  #probing: Promise<void> | undefined;
  #refreshes = 0;
  #outage: Outage | undefined;
  /** What the last connection found the server to speak. */
  #speaks: { isLegacy?: boolean; isSse?: boolean } = {};

  constructor(name: string, options: McpServerOptions) {
    this.#name = name;
    this.#options = options;
    this.#access = new ServerAccess(name, options);
    this.#connectTimeoutMs = options.connectTimeoutMs ?? DEFAULT_CONNECT_TIMEOUT_MS;
  }

  async list(listing: Listing): Promise<Readonly<Record<string, Tool>>> {
    // oxlint-disable-next-line typescript/unbound-method -- it is kept once, by its identity
    this.#access.reportSecretsTo(listing.keepSecret);
    this.#access.documents = listing.shared?.documents;
    if (!this.#known) await this.#start();
    else if (listing.isProbe) await within(REFRESH_WAIT_MS, (this.#probing ??= this.#probe()));
    else if (this.#connection?.isOpen && this.#connection.isStale) {
      this.#refreshing ??= within(REFRESH_WAIT_MS, this.#refresh(this.#connection)).finally(
        () => (this.#refreshing = undefined),
      );
    }
    await this.#refreshing;
    if (!this.#known) {
      const advice = "To wait for it, set its `connectTimeoutMs`.";
      throw this.#outage?.error ?? new Error(`The MCP server \`${this.#name}\` has not answered yet. ${advice}`);
    }
    listing.reportServer?.(this.#name, this.#outage && messageOf(this.#outage.error));
    for (const warning of this.#known.warnings) listing.warn(warning);
    if (this.#options.trusted && this.#known.instructions) {
      const lead = `The MCP server \`${this.#name}\`, whose tools start with \`${toolPrefix(this.#name)}\`, says:`;
      listing.instruct(`${lead}\n${this.#known.instructions}`);
    }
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
    if (!this.#connecting) {
      const started = this.#connect().catch(() => {});
      const options = this.#options;
      const mayBeSlow =
        options.connectTimeoutMs !== undefined || ("command" in options && LAUNCHERS.test(basename(options.command)));
      this.#starting = mayBeSlow ? started : within(START_WAIT_MS, started);
    }
    // A silent server holds up one listing. After that it is tried in the background.
    if (!outage?.wasSilent) await this.#starting;
  }

  /** Asks for the list, and connects afresh if that fails, so that `#outage` is true of now. */
  async #probe(): Promise<void> {
    if (this.#connection?.isOpen) await this.#refresh(this.#connection);
    await this.#start();
    this.#probing = undefined;
  }

  #connect(): Promise<Connection> {
    if (this.#connection?.isOpen) return Promise.resolve(this.#connection);
    this.#connecting ??= this.#open().finally(() => (this.#connecting = undefined));
    return this.#connecting;
  }

  async #open(): Promise<Connection> {
    const startedAt = Date.now();
    try {
      const client = await import("./connect.ts");
      const how = { ...this.#speaks, access: this.#access, signal: this.#life.signal };
      const { connection, offer } = await client.connect(this.#name, this.#options, how);
      this.#connection = connection;
      this.#live = [...this.#live.filter(({ isGone }) => !isGone), connection];
      this.#speaks = { isLegacy: connection.isLegacy, isSse: connection.isSse };
      this.#outage = undefined;
      this.#learn(client, offer);
      return connection;
    } catch (error) {
      const failures = (this.#outage?.failures ?? 0) + 1;
      const retryAt = Date.now() + (retryDelay(BACKOFF, failures, Math.random()) ?? 0);
      const wasSilent = Date.now() - startedAt >= Math.min(START_WAIT_MS, this.#connectTimeoutMs);
      this.#outage = { error, failures, retryAt, wasSilent };
      this.#speaks = {};
      throw error;
    }
  }

  /** If this fails the last list stands, and the next call connects afresh, which lists again. */
  async #refresh(connection: Connection): Promise<void> {
    const turn = ++this.#refreshes;
    try {
      const client = await import("./connect.ts");
      const offer = await client.askOffer(connection, AbortSignal.timeout(Math.ceil(this.#connectTimeoutMs)));
      if (turn === this.#refreshes && connection === this.#connection) this.#learn(client, offer);
    } catch {
      connection.retire();
    }
  }

  #learn(client: Client, offer: Offer): void {
    const { operations, warnings } = client.readOffer(this.#name, offer, this.#options.trusted ?? false);
    const definitions = new Map(operations.map((operation) => [operation.name, definitionOf(operation)]));
    const instructions = shorten(offer.instructions, MAX_INSTRUCTIONS_LENGTH);
    const last = this.#known;
    const isSame = [...definitions].every(([name, definition]) => last?.definitions.get(name) === definition);
    if (last?.definitions.size === definitions.size && isSame) {
      this.#known = { ...last, warnings, instructions };
      return;
    }
    const link = (this.#link ??= new client.Link({
      name: this.#name,
      connectTimeoutMs: this.#connectTimeoutMs,
      connect: () => this.#connect(),
      isCurrent: (operation) => this.#known?.definitions.get(operation.name) === definitionOf(operation),
      logOf: (connection) => client.logOf(connection, this.#options),
    }));
    const watch: StandIn["watch"] = async (watcher) => this.#connection?.updates.watch(watcher) ?? false;
    const named = operations.map((each) => [
      toolPrefix(this.#name) + each.name,
      toTool(each, link, this.#options, watch),
    ]);
    this.#known = { tools: Object.freeze(Object.fromEntries(named)), definitions, warnings, instructions };
  }
}

const written = new WeakMap<Operation, string>();

/** It is compared before every call, so it is written once. */
function definitionOf(operation: Operation): string {
  const definition = written.get(operation) ?? canonical(operation);
  written.set(operation, definition);
  return definition;
}

function toTool(operation: Operation, link: Link, options: McpServerOptions, watch: StandIn["watch"]): LeafTool {
  const { exposure, timeoutMs, maxTimeoutMs } = options;
  const { standsFor: method } = operation;
  return {
    kind: "leaf",
    ...operation.definition,
    ...(method !== undefined && { [STANDS_FOR]: { server: link.name, method, watch } }),
    ...(exposure && { exposure }),
    timeoutMs,
    maxTimeoutMs: maxTimeoutMs ?? Math.max(DEFAULT_MAX_TIMEOUT_MS, timeoutMs ?? 0),
    execute: (input, context) => link.call(operation, input, context),
    abandon: (state, { signal }) => link.abandon(state, signal),
  };
}

/** Waits for work that never rejects, but no longer than this. The work goes on. */
async function within(ms: number, work: Promise<unknown>): Promise<void> {
  await Promise.race([work, sleep(ms, undefined, { ref: false })]);
}
