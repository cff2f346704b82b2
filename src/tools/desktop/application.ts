import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { startProxy } from "../../sandbox/egress/proxy.ts";
import type { EgressProxy } from "../../sandbox/egress/types.ts";
import { EgressLog } from "../egress-log.ts";
import type { Channel } from "./channel.ts";
import { Display } from "./display.ts";
import { launch } from "./launch.ts";
import type { DesktopSetup } from "./setup.ts";

const WINDOW_MS = 60_000;
const POLL_MS = 50;
/** A shell gives this plus the signal's number as the exit code. */
const SIGNALLED = 128;

/** The running application, with its display and its proxy. */
export class Application {
  readonly display: Display;
  readonly egress: EgressLog;
  readonly #name: string;
  readonly #channel: Channel;
  readonly #proxy: EgressProxy;
  #closing: Promise<void> | undefined;

  private constructor({ name, screen }: DesktopSetup, channel: Channel, proxy: EgressProxy, egress: EgressLog) {
    this.display = new Display(channel, screen);
    this.egress = egress;
    this.#name = name;
    this.#channel = channel;
    this.#proxy = proxy;
  }

  /** Resolves when its first window is drawn and has the focus. */
  static async start(setup: DesktopSetup, context: ToolContext): Promise<Application> {
    const boundary = await setup.workspace.boundary(context);
    const egress = new EgressLog(context);
    const proxy = await startProxy({ ...setup.egress, onDecision: egress.onDecision });
    let application: Application | undefined;
    try {
      application = new Application(setup, await launch(setup, boundary, proxy), proxy, egress);
      await application.#awaitWindow(context.signal);
      return application;
    } catch (error) {
      await (application ?? proxy).close();
      throw error;
    }
  }

  get isOver(): boolean {
    return this.#channel.isBroken;
  }

  /** If the last pulse found that it had ended, closes all and says how it ended. */
  async takeEnding(): Promise<string | undefined> {
    const { exitCode } = this.display;
    if (exitCode === undefined) return undefined;
    await this.close();
    const signal = Object.entries(constants.signals).find(([, number]) => number + SIGNALLED === exitCode)?.[0];
    const fate = signal ? `was ended by ${signal}` : `exited with code ${exitCode}`;
    return `${this.#name} ${fate}. The next screenshot starts it again.${this.#channel.lastWords}`;
  }

  close(): Promise<void> {
    return (this.#closing ??= this.#channel.close().then(() => this.#proxy.close()));
  }

  async #awaitWindow(signal: AbortSignal): Promise<void> {
    const { display } = this;
    const deadline = performance.now() + WINDOW_MS;
    for (;;) {
      await display.pulse();
      const ending = await this.takeEnding();
      if (ending) throw new ToolError(`Before it opened a window, ${ending}`);
      await display.survey();
      if (await display.focus()) return display.catchUp(signal, "long");
      if (performance.now() > deadline)
        throw new ToolError(`${this.#name} opened no window in ${WINDOW_MS / 1000} seconds.${this.#channel.lastWords}`);
      await sleep(POLL_MS, undefined, { signal });
    }
  }
}
