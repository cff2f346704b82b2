import { ToolError } from "../../core/errors.ts";
import type { Principal } from "../../core/journal/events.ts";
import type { Log } from "../../core/log.ts";
import type { Documents } from "../../core/shared.ts";
import type { Store } from "../../core/store.ts";
import { shorten } from "../../core/text.ts";
import type { Account } from "../../tools/mcp/oauth/account.ts";
import { accountOf } from "../../tools/mcp/oauth/index.ts";
import type { PendingLinks } from "../../tools/mcp/oauth/links.ts";
import { isPerPrincipal } from "../../tools/mcp/oauth/options.ts";
import { checkServerOptions, type McpServerOptions } from "../../tools/mcp/options.ts";
import { Refusal } from "../refusal.ts";
import { type Limiter, limiterOn } from "./cluster-limiter.ts";
import { tooMany } from "./limiter.ts";

/** Each start may register a client at somebody else's authorization server. */
const START_LIMIT = { calls: 10, perMs: 60_000 };

/** What principals may do with their own upstream accounts. */
export class AccountLinks {
  readonly #servers: Map<string, McpServerOptions>;
  readonly #log: Log;
  readonly #starts: Limiter;
  readonly #documents: Documents | undefined;
  #pending: Promise<PendingLinks> | undefined;

  constructor(servers: Readonly<Record<string, McpServerOptions>>, store: Store, log: Log) {
    for (const [name, options] of Object.entries(servers)) checkServerOptions(name, options);
    this.#servers = new Map(Object.entries(servers).filter(([, options]) => isPerPrincipal(options)));
    this.#log = log;
    this.#starts = limiterOn(store, "links");
    this.#documents = store.cluster?.shared.documents;
  }

  list(principal: Principal) {
    return Promise.all(
      [...this.#servers.keys()].map(async (server) => {
        const { grant } = await (await this.#account(server, principal)).file.read();
        if (!grant?.tokens) return { server, linked: false, scopes: [] };
        return { server, linked: true, scopes: grant.scope?.split(" ") ?? [] };
      }),
    );
  }

  async start(server: string, principal: Principal, request: Parameters<PendingLinks["start"]>[1]) {
    const account = await this.#account(server, principal);
    const waitMs = await this.#starts.take(principal.id, START_LIMIT);
    if (waitMs > 0) throw tooMany(`A principal may start ${START_LIMIT.calls} links a minute.`, waitMs);
    try {
      return await (await this.#links()).start(account, request);
    } catch (error) {
      throw error instanceof ToolError ? new Refusal("unavailable", error.message) : error;
    }
  }

  /** Takes the address that a browser came back to, and gives what its person is told. */
  async finish(address: string): Promise<{ isLinked: boolean; message: string }> {
    try {
      const done = this.#servers.size > 0 && (await (await this.#links()).finish(address));
      if (!done) return { isLinked: false, message: "This link has been used, replaced or has expired. Start again." };
      const { name: server, principal } = done.account.access;
      this.#log("info", "An account was linked", { server, principal });
      const consequence = `Whatever runs as ${principal} can now act as you there.`;
      return { isLinked: true, message: `Your account at ${server} is linked to ${principal}. ${consequence}` };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      this.#log("warn", "An account was not linked", { reason: error.message });
      return { isLinked: false, message: error.message };
    }
  }

  async unlink(server: string, principal: Principal): Promise<{ wasLinked: boolean; revoked: boolean }> {
    const account = await this.#account(server, principal);
    await (await this.#links()).cancel(account);
    const { logout } = await import("../../tools/mcp/oauth/logout.ts");
    const { wasSignedIn, revoked } = await logout(account);
    if (wasSignedIn) this.#log("info", "An account was unlinked", { server, principal: principal.id, revoked });
    return { wasLinked: wasSignedIn, revoked };
  }

  /** The MCP client loads on first use. */
  #links(): Promise<PendingLinks> {
    // Another server of the cluster may have had another config.
    const find = async (server: string, id: string | undefined) =>
      this.#servers.has(server) && id !== undefined ? this.#account(server, { id }) : undefined;
    return (this.#pending ??= import("../../tools/mcp/oauth/links.ts").then(
      ({ PendingLinks }) => new PendingLinks(find, this.#documents),
    ));
  }

  #account(server: string, { id }: Principal): Promise<Account> {
    return accountOf(server, this.#options(server), id, this.#documents);
  }

  #options(server: string): McpServerOptions {
    const options = this.#servers.get(server);
    if (options) return options;
    const fix = "`GET /v1/accounts` lists those that have `oauth.perPrincipal`.";
    throw new Refusal("not_found", `No MCP server named \`${shorten(server, 100)}\` takes accounts. ${fix}`);
  }
}
