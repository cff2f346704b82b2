import { ToolError } from "./errors.ts";
import type { Principal } from "./journal/events.ts";
import type { Shared } from "./shared.ts";

/** A listing fails with this to say which MCP server's or API's tools are missing. It keeps the kind of its cause. */
export class ServerUnavailable extends ToolError {
  readonly server: string;

  constructor(server: string, message: string, { cause }: ErrorOptions = {}) {
    const { kind = "transient", retryAfterMs } = cause instanceof ToolError ? cause : {};
    super(message, { kind, retryAfterMs, cause });
    this.server = server;
  }
}

/** What a toolset is told, and may report, each time that it is listed. */
export interface Listing {
  agent: string;
  /** Absent when no run is asking. */
  runId?: string;
  context: unknown;
  principal: Principal | undefined;
  /** The workspace that the run names, in place of its agent's own. */
  workspace?: string;
  /** The file that holds the journal, which an agent's tools must keep out of its reach. */
  storePath?: string;
  /** Set on a Postgres store: where the built-in toolsets keep what must hold on every machine. */
  shared?: Shared;
  /** Someone asks how the servers are, so a toolset is to try them and not go by what it last knew. */
  isProbe?: boolean;
  /** Something was left out for good, and the user should know. */
  warn(message: string): void;
  /** Something is left out for now. A pending call to a missing tool then stops the run instead of failing. `server` names the MCP server or API. */
  unavailable(message: string, server?: string): void;
  /** Tools come from this MCP server. `problem` says why it cannot be reached, though its tools may still be listed. */
  reportServer?(server: string, problem?: string): void;
  /** These tools exist and are kept from this agent, so a rule that names one is no mistake. */
  withhold?(names: readonly string[]): void;
  /** Adds to the agent's instructions. A change is appended to the history, so keep the text stable during a run. Text about a `tool` is left out if the agent lacks that tool. */
  instruct(text: string, tool?: string): void;
  /** Has a credential redacted from now on. It may be kept, and called whenever one is obtained. */
  keepSecret(value: string): void;
}

/** A source of tools that may change over time. It is listed before every step and every call, so it should cache. */
export interface Toolset<T = unknown> {
  list(listing: Listing): Readonly<Record<string, T>> | Promise<Readonly<Record<string, T>>>;
  /** Credentials that the tools hold. They are redacted from the start, before the toolset is ever listed. */
  readonly secrets?: readonly string[];
  /** Called when the runtime closes. */
  close?(): Promise<void>;
}
