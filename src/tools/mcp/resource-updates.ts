import type { Client } from "@modelcontextprotocol/client";
import type { Connection } from "./connection.ts";
import type { ResourceWatcher } from "./relayed.ts";

const SUBSCRIBE_MS = 5000;

/** The subscriptions to resources on one connection. They end with it. */
export class ResourceUpdates {
  readonly #client: Client;
  readonly #connection: Pick<Connection, "request" | "capabilities" | "isLegacy">;
  readonly #watchers = new Set<ResourceWatcher>();

  constructor(client: Client, connection: Pick<Connection, "request" | "capabilities" | "isLegacy">) {
    this.#client = client;
    this.#connection = connection;
    client.setNotificationHandler("notifications/resources/updated", ({ params }) => {
      // The update may be of a part of what was subscribed to.
      for (const watcher of this.#watchers) if (params.uri.startsWith(watcher.uri)) watcher.onUpdate();
    });
    // oxlint-disable-next-line unicorn/prefer-add-event-listener -- a client is not an event target
    client.onclose = () => this.#watchers.forEach((watcher) => this.#end(watcher));
  }

  /** Says whether a subscription began now. It does not if the watcher has one here, or the server gives none. */
  async watch(watcher: ResourceWatcher): Promise<boolean> {
    if (this.#watchers.has(watcher) || !this.#connection.capabilities.resources?.subscribe) return false;
    this.#watchers.add(watcher);
    const isSubscribed = await this.#subscribe(watcher).catch(() => false);
    if (!isSubscribed) this.#watchers.delete(watcher);
    return isSubscribed;
  }

  async #subscribe(watcher: ResourceWatcher): Promise<boolean> {
    const { uri, signal } = watcher;
    if (this.#connection.isLegacy) {
      const timeLimit = AbortSignal.any([signal, AbortSignal.timeout(SUBSCRIBE_MS)]);
      await this.#connection.request({ method: "resources/subscribe", params: { uri } }, timeLimit);
      return true;
    }
    const stream = await this.#client.listen({ resourceSubscriptions: [uri] }, { timeout: SUBSCRIBE_MS, signal });
    const isHonoured = stream.honoredFilter.resourceSubscriptions?.includes(uri) ?? false;
    if (isHonoured) void stream.closed.then(() => this.#end(watcher));
    else await stream.close();
    return isHonoured;
  }

  #end(watcher: ResourceWatcher): void {
    if (this.#watchers.delete(watcher)) watcher.onEnd();
  }
}
