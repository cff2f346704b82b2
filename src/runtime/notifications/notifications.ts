import { randomUUID } from "node:crypto";
import { FairleadError, messageOf, rejectUnknownOptions } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Log } from "../../core/log.ts";
import type { Subscription } from "../../core/records.ts";
import { shorten } from "../../core/text.ts";
import type { Outbox } from "../outbox/outbox.ts";
import type { Trees } from "../trees/trees.ts";
import { debtsOf, KIND_PREFIX, type OwedNotification, viewDebt } from "./debts.ts";
import type { Receiver } from "./options.ts";
import type { ApprovalUrl } from "./payload.ts";

interface SendingOptions {
  /** Gets each failure. */
  log?: Log;
  /** Where a person decides on a wait. */
  approvalUrl?: ApprovalUrl;
}

/** How long a process that is ending goes on sending. */
const LAST_TRY_MS = 2000;

/** Signed posts that say when a run waits or ends. Each is owed from the commit that rests the run. */
export class Notifications {
  readonly #host: Host;
  readonly #trees: Trees;
  readonly #receivers: readonly Receiver[];
  #options: SendingOptions = {};
  #senders: Promise<Outbox[]> | undefined;
  #isClosed = false;

  /** @internal */
  constructor(host: Host, trees: Trees, receivers: readonly Receiver[]) {
    this.#host = host;
    this.#trees = trees;
    this.#receivers = receivers;
    if (receivers.length === 0) return;
    trees.observe((event, state) => {
      if (!this.#senders && debtsOf(receivers, state, event).length > 0) void this.#open();
    });
  }

  /** Sends what is owed from now on, whichever process left it. A server calls it. Without it, sending begins at this process's first debt. */
  async start(options: SendingOptions = {}): Promise<void> {
    rejectUnknownOptions("notifications.start()", options, ["log", "approvalUrl"]);
    this.configure(options);
    await this.#open();
  }

  /** @internal */
  configure(options: SendingOptions): void {
    this.#options = { ...this.#options, ...options };
  }

  /** Those that are still being tried, and those that were given up, oldest first. */
  async list(): Promise<OwedNotification[]> {
    return (await this.#debts()).map(viewDebt);
  }

  /** Makes them due now, under the same ids and with all their attempts. Without ids, all that were given up. */
  async resend(ids?: readonly string[]): Promise<OwedNotification[]> {
    const debts = await this.#find(ids);
    const { name } = debts.map(viewDebt).find((debt) => !this.#receivers.some((each) => each.name === debt.name)) ?? {};
    if (name !== undefined)
      throw new FairleadError("usage", `\`notifications\` has no \`${name}\`. Put it back, or drop what it is owed.`);
    const changed = await this.#change(debts, this.#host.clock.now());
    for (const sender of await this.#open()) sender.wake();
    return changed.map(viewDebt);
  }

  /** They will never be sent, and no longer keep their runs from being pruned. Without ids, all that were given up. */
  async drop(ids?: readonly string[]): Promise<OwedNotification[]> {
    return (await this.#change(await this.#find(ids), undefined)).map(viewDebt);
  }

  /** @internal One brief try at what is due. It never rejects, and nothing is sent after it. */
  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    try {
      if (this.#senders || (await this.#isAnyDue()))
        await Promise.all((await this.#load()).map((sender) => sender.close({ lastTryMs: LAST_TRY_MS })));
    } catch (error) {
      this.#log("error", "outbox failed", { error: messageOf(error) });
    }
  }

  async #isAnyDue(): Promise<boolean> {
    const { store, clock } = this.#host;
    for (const { name } of this.#receivers)
      if ((await store.subscriptions({ kind: KIND_PREFIX + name, dueBy: clock.now(), limit: 1 })).length > 0)
        return true;
    return false;
  }

  async #open(): Promise<Outbox[]> {
    return this.#isClosed || this.#receivers.length === 0 ? [] : this.#load();
  }

  #load(): Promise<Outbox[]> {
    const around = {
      host: this.#host,
      observe: this.#trees.observe.bind(this.#trees),
      log: this.#log,
      approvalUrl: (waitId: string) => this.#options.approvalUrl?.(waitId),
    };
    return (this.#senders ??= import("./sender.ts").then(({ openSender }) =>
      this.#receivers.map((receiver) => openSender(receiver, around)),
    ));
  }

  readonly #log: Log = (...line) => this.#options.log?.(...line);

  async #debts(): Promise<Subscription[]> {
    const debts = await this.#host.store.subscriptions({ kindPrefix: KIND_PREFIX });
    return debts.toSorted((a, b) => Number(a.target.at) - Number(b.target.at) || a.cursor - b.cursor);
  }

  async #find(ids: readonly string[] | undefined): Promise<Subscription[]> {
    if (ids !== undefined && !Array.isArray(ids)) throw new FairleadError("usage", "The ids must be in a list.");
    const debts = await this.#debts();
    const missing = ids?.find((id) => !debts.some((debt) => debt.id === id));
    if (missing !== undefined) {
      const problem = `No notification that is owed has the id \`${shorten(String(missing), 80)}\`.`;
      throw new FairleadError("not_found", `${problem} \`fairlead notifications\` lists them.`);
    }
    return debts.filter(({ id, dueAt }) => ids?.includes(id) ?? dueAt === undefined);
  }

  /** Leaves out any that a sender has changed meanwhile. */
  async #change(debts: readonly Subscription[], dueAt: number | undefined): Promise<Subscription[]> {
    const changes = debts.map(async (debt) => {
      const changed = { ...debt, failures: 0, dueAt, revision: randomUUID() };
      return (await this.#host.store.putSubscription(changed, debt.revision)) ? [changed] : [];
    });
    return (await Promise.all(changes)).flat();
  }
}
