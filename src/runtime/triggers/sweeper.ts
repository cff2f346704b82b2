import { messageOf } from "../../core/errors.ts";
import type { Host } from "../../core/host.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { fireDue } from "./firing.ts";
import type { Trigger } from "./options.ts";
import type { Timetable } from "./schedule.ts";

/** How soon this process notices what another has stored, or has left undone. */
const SWEEP_MS = 1000;

/** Keeps one trigger moving in this process: it fires what is due, and dispatches what there is room for. */
export class Sweeper {
  readonly #host: Host;
  readonly #dispatcher: Dispatcher;
  readonly #trigger: Trigger;
  readonly #attending = new Set<Promise<void>>();
  #timetable: Timetable | undefined;
  #fireAt = Infinity;
  #sweeping: Promise<void> | undefined;
  #isStale = false;
  #isStopped = false;
  #cancel = () => {};

  constructor(host: Host, dispatcher: Dispatcher, trigger: Trigger) {
    this.#host = host;
    this.#dispatcher = dispatcher;
    this.#trigger = trigger;
  }

  /** From the next sweep on, it also fires the trigger at these times. */
  keepTo(timetable: Timetable): void {
    [this.#timetable, this.#fireAt] = [timetable, 0];
  }

  /** Sweeps now, and from then on every second. Sweeps never overlap. It never rejects. */
  sweep(): Promise<void> {
    this.#isStale = true;
    return (this.#sweeping ??= this.#sweepWhileStale());
  }

  /** Starts nothing more. It resolves when the runs that it attends have rested, or been interrupted. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#cancel();
    await this.#sweeping;
    await Promise.all(this.#attending);
  }

  async #sweepWhileStale(): Promise<void> {
    this.#cancel();
    do {
      this.#isStale = false;
      await this.#sweepOnce().catch(this.#report);
    } while (this.#isStale);
    this.#sweeping = undefined;
    if (this.#isStopped) return;
    const untilFiring = this.#fireAt - this.#host.clock.now();
    const delay = untilFiring > 0 ? Math.min(SWEEP_MS, untilFiring) : SWEEP_MS;
    this.#cancel = this.#host.clock.after(delay, () => void this.sweep(), { keepAlive: false });
  }

  async #sweepOnce(): Promise<void> {
    if (this.#isStopped) return;
    if (this.#timetable && this.#host.clock.now() >= this.#fireAt)
      this.#fireAt = (await fireDue(this.#host, this.#trigger, this.#timetable)) ?? Infinity;
    for (const attendance of await this.#dispatcher.dispatch(this.#trigger)) {
      const ended = attendance
        .then((isFreed) => void (isFreed && this.sweep()), this.#report)
        .finally(() => this.#attending.delete(ended));
      this.#attending.add(ended);
    }
  }

  readonly #report = (error: unknown): void => {
    if (!this.#isStopped)
      this.#dispatcher.log("error", "trigger failed", { trigger: this.#trigger.name, error: messageOf(error) });
  };
}
