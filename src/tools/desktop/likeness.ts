import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Raster } from "./raster.ts";

const CARET = { maxWidth: 3, minHeight: 6 };
/** Longer than one blink of a cursor, on and off. */
const BLINK_MS = 1300;
const POLL_MS = 100;

/** The pixels of a call's target, as they were when it was inspected. */
export class Likeness {
  readonly digest: string;
  readonly #patches: readonly Raster[];

  constructor(patches: readonly Raster[]) {
    this.#patches = patches;
    const hash = createHash("sha256");
    for (const { width, pixels } of patches) hash.update(`${width} ${pixels.length} `).update(pixels);
    this.digest = hash.digest("hex").slice(0, 16);
  }

  /** Whether the target is as it was, but for a caret. A wider cursor gets the time to blink back. */
  async holds(look: () => Promise<Raster[]>, signal: AbortSignal): Promise<boolean> {
    const deadline = performance.now() + BLINK_MS;
    for (;;) {
      const patches = await look();
      if (patches.length !== this.#patches.length) return false;
      if (this.#patches.every((patch, index) => patches[index] && isAlike(patch, patches[index]))) return true;
      if (performance.now() > deadline) return false;
      await sleep(POLL_MS, undefined, { signal });
    }
  }
}

/** They are the same, or differ only in one thin upright bar. */
export function isAlike(one: Raster, other: Raster): boolean {
  if (one.width !== other.width || one.height !== other.height) return false;
  if (Buffer.compare(one.pixels, other.pixels) === 0) return true;
  const [columns, rows] = [new Set<number>(), new Set<number>()];
  for (let at = 0; at < one.pixels.length; at++) {
    if (one.pixels[at] === other.pixels[at]) continue;
    const pixel = Math.floor(at / 3);
    columns.add(pixel % one.width);
    rows.add(Math.floor(pixel / one.width));
    if (columns.size > CARET.maxWidth) return false;
  }
  return span(columns) <= CARET.maxWidth && span(rows) >= CARET.minHeight && rows.size * 2 > span(rows);
}

function span(places: Set<number>): number {
  return Math.max(...places) - Math.min(...places) + 1;
}
