import { isOnKeyboard, type Keysym } from "./keys.ts";

const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, index) => first + index);
/** The key codes that a US keyboard leaves free. Each holds two characters: one plain, one with Shift. */
const SPARE = [...range(147, 190), ...range(208, 255)];
const SLOTS = SPARE.length * 2;

/** The most keys to bind at once. A key that was just typed then keeps its place through the next binding. */
export const MAX_BOUND_AT_ONCE = SLOTS / 2;

export const spell = (key: Keysym) => `0x${key.toString(16)}`;

/**
 * Gives characters that are not on the keyboard a key that stays theirs. Left to itself, xdotool borrows one for a few
 * milliseconds, and an application that is slow to read the event finds it gone.
 */
export class Keymap {
  /** Each key's slot. The least recently used comes first. */
  readonly #slots = new Map<Keysym, number>();

  /** Says whether the map changed, and whether another character lost its key. */
  bind(keys: readonly Keysym[]): "unchanged" | "added" | "replaced" {
    const wanted = [...new Set(keys)].filter((key) => !isOnKeyboard(key));
    const fresh = wanted.filter((key) => !this.#slots.has(key));
    const isCrowded = this.#slots.size + fresh.length > SLOTS;
    for (const key of wanted) {
      const slot = this.#slots.get(key);
      if (slot !== undefined && this.#slots.delete(key)) this.#slots.set(key, slot);
    }
    for (const key of fresh) this.#slots.set(key, this.#freeSlot());
    if (fresh.length === 0) return "unchanged";
    return isCrowded ? "replaced" : "added";
  }

  /** For xkbcomp. */
  toString(): string {
    const bySlot = new Map([...this.#slots].map(([key, slot]) => [slot, spell(key)]));
    const keys = SPARE.flatMap((code, index) => {
      const plain = bySlot.get(index);
      const shifted = bySlot.get(index + SPARE.length) ?? plain;
      return plain ? `key <I${code}> { type="TWO_LEVEL", [${plain}, ${shifted}] };` : [];
    });
    return [
      'xkb_keymap { xkb_keycodes { include "evdev" }; xkb_types { include "complete" };',
      `xkb_compat { include "complete" }; xkb_symbols { include "pc+us" ${keys.join(" ")} }; };`,
    ].join(" ");
  }

  #freeSlot(): number {
    const [oldest] = this.#slots;
    if (!oldest || this.#slots.size < SLOTS) return this.#slots.size;
    this.#slots.delete(oldest[0]);
    return oldest[1];
  }
}
