import { setTimeout as sleep } from "node:timers/promises";
import type { Display } from "./display.ts";
import { Keymap, MAX_BOUND_AT_ONCE, spell } from "./keymap.ts";
import { type Chord, KEY, type Keysym } from "./keys.ts";
import type { Gesture } from "./plan.ts";
import type { Point } from "./scale.ts";

const KEY_DELAY_MS = 4;
const CLICK_DELAY_MS = { click: 40, wheel: 5 };
/** Toolkits start a drag only after some motion, and look for its target as it goes. */
const GLIDE = { steps: 5, seconds: 0.01 };

/** The keyboard and the mouse, and what is held down on them. */
export class Hands {
  readonly #display: Display;
  readonly #keymap = new Keymap();
  readonly #held = new Set<Keysym>();

  constructor(display: Display) {
    this.#display = display;
  }

  get held(): Chord {
    return [...this.#held];
  }

  /** If it is aborted or fails, it lets go of everything. */
  async perform(gestures: readonly Gesture[], signal: AbortSignal): Promise<void> {
    try {
      for (const gesture of gestures) {
        signal.throwIfAborted();
        await this.#make(gesture, signal);
      }
    } catch (error) {
      // A display that cannot do even this is lost, and the first error says why.
      await this.#letGo().catch(() => {});
      throw error;
    }
  }

  async #make(gesture: Gesture, signal: AbortSignal): Promise<unknown> {
    const display = this.#display;
    switch (gesture.kind) {
      case "move":
        return display.xdotool("mousemove", gesture.to.x, gesture.to.y);
      case "glide":
        return display.xdotool(...glide(gesture.from, gesture.to));
      case "click":
      case "wheel":
        if (gesture.kind === "click") await this.#chooseWindow();
        return display.xdotool(
          "click",
          "--repeat",
          gesture.count,
          "--delay",
          CLICK_DELAY_MS[gesture.kind],
          gesture.button,
        );
      case "button":
        if (gesture.state === "down") await this.#chooseWindow();
        return display.xdotool(`mouse${gesture.state}`, 1);
      case "keys":
        return gesture.state === "down" ? this.#hold(gesture.keys, signal) : this.#release(gesture.keys, signal);
      case "press":
        return this.#press(gesture.chords, signal);
      case "settle":
        return display.settle(signal, "long");
      default:
        return sleep(gesture.ms, undefined, { signal });
    }
  }

  async #press(chords: readonly Chord[], signal: AbortSignal): Promise<void> {
    for (const batch of batches(chords)) {
      signal.throwIfAborted();
      await this.#bind(batch.flat(), signal);
      await this.#display.xdotool("key", "--delay", KEY_DELAY_MS, ...batch.map((chord) => chord.map(spell).join("+")));
    }
  }

  async #hold(keys: Chord, signal: AbortSignal): Promise<void> {
    await this.#bind(keys, signal);
    for (const key of keys) this.#held.add(key);
    await this.#display.xdotool("keydown", "--delay", KEY_DELAY_MS, ...keys.map(spell));
  }

  async #release(keys: Chord, signal: AbortSignal): Promise<void> {
    await this.#bind(keys, signal);
    await this.#display.xdotool("keyup", "--delay", KEY_DELAY_MS, ...keys.toReversed().map(spell));
    for (const key of keys) this.#held.delete(key);
  }

  async #letGo(): Promise<void> {
    const keys = [...this.held.toReversed(), KEY.shift].map(spell);
    this.#held.clear();
    await this.#display.xdotool("mouseup", 1, "keyup", ...keys);
  }

  async #bind(keys: Chord, signal: AbortSignal): Promise<void> {
    const change = this.#keymap.bind(keys);
    if (change === "unchanged") return;
    try {
      // The application must have read what was typed with a key before that key means something else.
      if (change === "replaced") await this.#display.settle(signal, "long");
    } finally {
      await this.#display.loadKeymap(this.#keymap.toString());
    }
  }

  async #chooseWindow(): Promise<void> {
    const { windows } = this.#display;
    if (windows.all.length > 1) windows.choose(await this.#display.pointer());
    await this.#display.focus();
  }
}

/** Short enough for one keymap, and for an abort to take effect soon. */
function batches(chords: readonly Chord[]): Chord[][] {
  const all: Chord[][] = [];
  let keys = Infinity;
  for (const chord of chords) {
    keys += chord.length;
    if (keys > MAX_BOUND_AT_ONCE) {
      all.push([]);
      keys = chord.length;
    }
    all.at(-1)?.push(chord);
  }
  return all;
}

function glide(from: Point, to: Point): (string | number)[] {
  return Array.from({ length: GLIDE.steps }, (_, index) => {
    const along = (start: number, end: number) => Math.round(start + ((end - start) * (index + 1)) / GLIDE.steps);
    return ["mousemove", along(from.x, to.x), along(from.y, to.y), "sleep", GLIDE.seconds];
  }).flat();
}
