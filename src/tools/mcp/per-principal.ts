import { BoundedMap } from "../../core/bounded-map.ts";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Principal } from "../../core/journal/events.ts";
import { digest } from "../../core/json.ts";
import type { Shared } from "../../core/shared.ts";
import type { CallContext, ToolContext } from "../../core/tool-context.ts";
import type { LeafTool, Tool } from "../../core/tool.ts";
import type { Listing, Toolset } from "../../core/toolset.ts";
import { declaredIn } from "../provenance/declared.ts";
import { ServerAccess } from "./oauth/access.ts";
import { forPrincipal, type OAuthOptions } from "./oauth/options.ts";
import type { HttpServerOptions } from "./options.ts";
import { STANDS_FOR, standInOf } from "./relayed.ts";
import { Seats } from "./seats.ts";
import { SupervisedServer } from "./server.ts";

type Listed = Readonly<Record<string, Tool>>;

const MAX_SHARED_LISTS = 100;

/** A server at which each principal has their own account, and so their own connection and list of tools. */
export class PerPrincipalServer implements Toolset<Tool> {
  readonly #name: string;
  readonly #options: HttpServerOptions & { oauth: OAuthOptions };
  readonly #seats: Seats;
  /** Gathers the tokens of every account, for each runtime that lists this. */
  readonly #access: ServerAccess;
  readonly #keepSecret = (value: string) => this.#access.keepSecrets([value]);
  /** It needs Zod, which loads on first use. */
  readonly #tokenFiles = import("./oauth/token-file.ts");
  /** Catalogs are cached by the identity of tools, so equal lists must be the same objects for every principal. */
  readonly #sharedByDigest = new BoundedMap<string, Listed>(MAX_SHARED_LISTS);
  readonly #sharedByOwn = new WeakMap<Listed, Listed>();
  #cluster: Shared | undefined;
  #isClosed = false;

  constructor(name: string, options: HttpServerOptions & { oauth: OAuthOptions }) {
    this.#name = name;
    this.#options = options;
    this.#access = new ServerAccess(name, options);
    this.#seats = new Seats(name, (principal) => new SupervisedServer(name, forPrincipal(options, principal)));
  }

  list(listing: Listing): Promise<Listed> {
    // oxlint-disable-next-line typescript/unbound-method -- it is kept once, by its identity
    this.#access.reportSecretsTo(listing.keepSecret);
    this.#cluster = listing.shared;
    return this.#as(listing.principal, async (server) =>
      this.#share(await server.list({ ...listing, keepSecret: this.#keepSecret })),
    );
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#seats.close();
  }

  async #as<T>(principal: Principal | undefined, work: (server: SupervisedServer) => Promise<T>): Promise<T> {
    const { TokenFile } = await this.#tokenFiles;
    const where = `The MCP server \`${this.#name}\``;
    if (this.#isClosed) throw new ToolError(`${where} has been closed.`, { kind: "transient" });
    if (!principal) {
      const fix = "Give one, with `--principal` or `principal`.";
      throw new ToolError(`${where} has an account for each principal, and there is none. ${fix}`, {
        kind: "permission",
      });
    }
    const own = forPrincipal(this.#options, principal.id);
    const access = new ServerAccess(this.#name, own, this.#cluster?.documents);
    const { grant } = await new TokenFile(access, new URL(own.url), own.oauth).read();
    if (grant?.tokens) return this.#seats.use(principal.id, grant.linkedAt, work);
    this.#seats.giveUp(principal.id);
    throw new ToolError(access.notLinked, { kind: "permission" });
  }

  #share(own: Listed): Listed {
    let shared = this.#sharedByOwn.get(own);
    if (shared) return shared;
    const key = digest(own);
    shared = this.#sharedByDigest.get(key);
    if (!shared) {
      const tools = Object.entries(own).map(([name, tool]) => [name, this.#dispatching(name, tool)] as const);
      shared = this.#sharedByDigest.set(key, Object.freeze(Object.fromEntries(tools)));
    }
    this.#sharedByOwn.set(own, shared);
    return shared;
  }

  /** The same definition, tied to no account: each call goes to the tool of its own principal. */
  #dispatching(name: string, tool: Tool): LeafTool {
    if (tool.kind !== "leaf") throw new Error(`\`${name}\` cannot be shared between principals.`);
    const definition = digest(tool);
    const equals = new WeakSet<Tool>();
    const withOwn = async (context: CallContext & Pick<ToolContext, "resumed">, work: (own: LeafTool) => unknown) => {
      let isDispatched = false;
      try {
        return await this.#as(context.principal, async (server) => {
          const own = (await server.list(this.#quietListing(context)))[name];
          if (own?.kind !== "leaf" || !(equals.has(own) || digest(own) === definition)) {
            throw new Error(`The MCP server \`${this.#name}\` has changed or removed \`${name}\`.`);
          }
          equals.add(own);
          isDispatched = true;
          return work(own);
        });
      } catch (error) {
        if (isDispatched) throw error;
        // Nothing was sent now, but a call that goes on after a pause may have done its work before.
        const uncertain = context.resumed?.harmless === false;
        throw new ToolError(messageOf(error), {
          kind: error instanceof ToolError ? error.kind : "transient",
          uncertain,
        });
      }
    };
    const standIn = standInOf(tool);
    return {
      ...tool,
      // Its `watch` would use the connection of whoever listed it first.
      ...(standIn && { [STANDS_FOR]: { ...standIn, watch: undefined } }),
      ...declaredIn(this.#options),
      execute: (input, context) => withOwn(context, (own) => own.execute(input, context)),
      abandon: (state, context) => withOwn(context, (own) => own.abandon?.(state, context)),
    };
  }

  #quietListing({ agent, context, principal }: CallContext): Listing {
    return {
      agent,
      context,
      principal,
      shared: this.#cluster,
      warn() {},
      unavailable() {},
      instruct() {},
      keepSecret: this.#keepSecret,
    };
  }
}
