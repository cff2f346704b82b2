import { setTimeout as sleep } from "node:timers/promises";
import type { Catalog } from "../../core/gate/catalog.ts";
import type { Principal } from "../../core/journal/events.ts";
import type { Decision } from "../../runtime/inbox.ts";
import type { Internals } from "../../runtime/internals.ts";

/** How long a reply waits for listings. One that takes longer serves a later poll. */
const PATIENCE_MS = 200;
const FRESH_MS = 60_000;

/** Finds the definitions that a journal lacks, since no model was shown them: those of a script's calls, or the gateway's. */
export class ToolLookUp {
  readonly #internals: Internals;
  /** By agent and principal. */
  readonly #listings = new Map<string, { at: number; catalog: Promise<Catalog | undefined> }>();

  constructor(internals: Internals) {
    this.#internals = internals;
  }

  complete(items: readonly Decision[]): Promise<Decision[]> {
    const now = this.#internals.host.clock.now();
    for (const [key, { at }] of this.#listings) if (now - at >= FRESH_MS) this.#listings.delete(key);
    let deadline: Promise<undefined> | undefined;
    return Promise.all(
      items.map(async (item) => {
        if (item.tool || item.kind === "question") return item;
        deadline ??= sleep(PATIENCE_MS, undefined, { ref: false });
        const listing = this.#catalog(item.origin.at(-1) ?? item.run.agent, item.run.principal, now);
        const catalog = await Promise.race([listing, deadline]);
        const found = catalog?.entries.get(item.kind === "approval" ? item.wait.tool : item.call.tool)?.summary;
        return found ? { ...item, tool: { description: found.description, inputSchema: found.inputSchema } } : item;
      }),
    );
  }

  #catalog(agent: string, principal: Principal | undefined, at: number): Promise<Catalog | undefined> {
    const key = JSON.stringify([agent, principal?.id]);
    const kept = this.#listings.get(key);
    if (kept) return kept.catalog;
    // The agent may be another process's.
    const catalog = this.#internals.catalog(agent, principal).then(
      (offer) => offer.catalog,
      () => undefined,
    );
    this.#listings.set(key, { at, catalog });
    return catalog;
  }
}
