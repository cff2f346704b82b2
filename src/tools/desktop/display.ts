import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import type { Size } from "../../core/gui.ts";
import { shorten } from "../../core/text.ts";
import type { Channel } from "./channel.ts";
import type { Raster } from "./raster.ts";
import { type Point, pushedOnto } from "./scale.ts";
import { Windows } from "./windows.ts";
import { readXwd } from "./xwd.ts";

const POLL_MS = 40;
/** How long the screen must be still. A GTK button that Enter has pressed does nothing for its first 250 ms. */
const QUIET_MS = { brief: 200, long: 500 };
const MAX_SETTLE_MS = 2000;

type Quiet = keyof typeof QUIET_MS;

/** A running X display with its application. */
export class Display {
  readonly windows = new Windows();
  /** Known once a `pulse` has found that the application ended. */
  exitCode: number | undefined;
  readonly #channel: Channel;
  readonly #screen: Size;

  constructor(channel: Channel, screen: Size) {
    this.#channel = channel;
    this.#screen = screen;
  }

  async frame(): Promise<Raster> {
    return readXwd((await this.#channel.ask("frame")).body, this.#screen);
  }

  /** A checksum of the screen. */
  async pulse(): Promise<string> {
    const [sum = "", , exitCode] = (await this.#run("pulse")).split(" ");
    if (exitCode) this.exitCode = Number(exitCode);
    return sum;
  }

  /** Brings `windows` up to date, and changes nothing on the screen. */
  async survey(): Promise<void> {
    this.windows.update(await this.#run("windows"));
  }

  /** Gives the active window the keys and brings all of it onto the screen. Says whether that was needed. */
  async focus(): Promise<boolean> {
    const window = this.windows.takeUnfocused();
    if (!window) return false;
    const { id } = window;
    const { x, y, width, height } = pushedOnto(window, this.#screen);
    const resize = width < window.width || height < window.height ? ["windowsize", id, width, height] : [];
    const move = x === window.x && y === window.y ? [] : ["windowmove", id, x, y];
    // A failure is no error, since the window may have closed meanwhile.
    await this.#channel.ask("xdotool", ...resize, ...move, "windowfocus", id);
    return true;
  }

  async pointer(): Promise<Point> {
    const [, x = 0, y = 0] = /^x:(\d{1,5}) y:(\d{1,5})/m.exec(await this.xdotool("getmouselocation")) ?? [];
    return { x: Number(x), y: Number(y) };
  }

  /** Waits, for two seconds at most, until the screen is still. */
  async settle(signal: AbortSignal, quiet: Quiet = "brief"): Promise<void> {
    const deadline = performance.now() + MAX_SETTLE_MS;
    // A picture that comes round again is a blinking caret or a spinner, and no news.
    const seen = new Set([await this.pulse()]);
    let since = performance.now();
    while (performance.now() < deadline) {
      await sleep(POLL_MS, undefined, { signal });
      const askedAt = performance.now();
      const now = await this.pulse();
      if (!seen.has(now)) since = performance.now();
      seen.add(now);
      if (askedAt - since >= QUIET_MS[quiet]) return;
    }
  }

  /** Settles, and hands the focus to a window that has opened, or back from one that has closed. */
  async catchUp(signal: AbortSignal, quiet: Quiet = "brief"): Promise<void> {
    await this.settle(signal, quiet);
    await this.survey();
    if (await this.focus()) await this.settle(signal);
  }

  xdotool(...words: (string | number)[]): Promise<string> {
    return this.#run("xdotool", ...words);
  }

  async loadKeymap(keymap: string): Promise<void> {
    await this.#run("keymap", keymap);
  }

  async #run(verb: string, ...words: (string | number)[]): Promise<string> {
    const { status, body } = await this.#channel.ask(verb, ...words);
    if (status !== 0) throw new ToolError(`The desktop's \`${verb}\` failed: ${shorten(body.toString(), 500)}`);
    return body.toString();
  }
}
