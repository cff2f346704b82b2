import { ToolError } from "../../core/errors.ts";
import { type MouseButton, PIXELS_PER_NOTCH, type Spot } from "../../core/gui.ts";
import { type Chord, KEY, keysOfText, parseChords, parseModifiers } from "./keys.ts";
import type { Box, Point, Scale } from "./scale.ts";
import type { DesktopStep } from "./setup.ts";

const BUTTONS: Record<MouseButton, number> = { left: 1, middle: 2, right: 3 };
const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
const MAX_PRESSES = 10_000;
const MAX_CHORD_LENGTH = 8;
/** Selects all of a field, of one line or many. `ctrl+a` would not: in Tk and Motif it goes to the start of the line. */
const CLEAR: Chord[] = [
  [KEY.end],
  [KEY.ctrl, KEY.end],
  [KEY.shift, KEY.home],
  [KEY.ctrl, KEY.shift, KEY.home],
  [KEY.backspace],
];

/** What hands do, in the screen's own pixels. */
export type Gesture =
  | { kind: "move"; to: Point }
  | { kind: "click" | "wheel"; button: number; count: number }
  | { kind: "button"; state: "down" | "up" }
  | { kind: "glide"; from: Point; to: Point }
  | { kind: "press"; chords: readonly Chord[] }
  | { kind: "keys"; keys: Chord; state: "down" | "up" }
  | { kind: "settle" }
  | { kind: "pause"; ms: number };

const SETTLE: Gesture = { kind: "settle" };

export interface Plan {
  gestures: Gesture[];
  /** The spots that the step names. */
  points: Point[];
  /** What to zoom in on. */
  region?: Box;
}

/** Throws an `input` error for a step that cannot be done, before any of it is. */
export function planOf(step: DesktopStep, scale: Scale): Plan {
  const spots: Spot[] = step.action === "drag" ? step.path : "x" in step || "y" in step ? [step] : [];
  const points = spots.flatMap((spot) => scale.toScreen(spot) ?? []);
  if (step.action === "drag" && points.length < spots.length) throw refusal("Each spot of `path` needs `x` and `y`.");
  const approach = points.slice(0, 1).map((to): Gesture => ({ kind: "move", to }));
  const modifiers = parseModifiers("modifiers" in step ? step.modifiers : undefined);
  return {
    gestures: [...approach, ...holding(modifiers, gesturesOf(step, points))],
    points,
    region: step.action === "screenshot" && step.region ? scale.regionToScreen(step.region) : undefined,
  };
}

function gesturesOf(step: DesktopStep, points: Point[]): Gesture[] {
  switch (step.action) {
    case "click":
      return [{ kind: "click", button: BUTTONS[step.button ?? "left"], count: step.count ?? 1 }];
    case "mouse":
      return [{ kind: "button", state: step.state }];
    case "drag": {
      const glides = points.slice(1).map((to, index): Gesture => ({ kind: "glide", from: points[index] ?? to, to }));
      return [{ kind: "button", state: "down" }, ...glides, { kind: "button", state: "up" }];
    }
    case "scroll": {
      const { dx = 0, dy = 0 } = step;
      if (dx === 0 && dy === 0) throw refusal("Give `dx` or `dy`: how many pixels to scroll right or down.");
      return [...wheel(dy, WHEEL.up, WHEEL.down), ...wheel(dx, WHEEL.left, WHEEL.right)];
    }
    case "type":
      return typeGestures(step, points.length > 0);
    case "key":
      return keyGestures(step);
    default:
      return [];
  }
}

function typeGestures({ text = "", clear, submit }: DesktopStep & { action: "type" }, hasSpot: boolean): Gesture[] {
  if (!text && !clear && !submit) throw refusal("Give the `text` to type.");
  const typed = [...keysOfText(text), ...(submit ? [KEY.enter] : [])].map((key) => [key]);
  const chords = [...(clear ? CLEAR : []), ...typed];
  // A dialog may enable its default button only a moment after the last character.
  const ending = chords.length > 1 && chords.at(-1)?.[0] === KEY.enter ? chords.splice(-1) : undefined;
  const click: Gesture[] = hasSpot ? [{ kind: "click", button: BUTTONS.left, count: 1 }, SETTLE] : [];
  const enter: Gesture[] = ending ? [SETTLE, { kind: "press", chords: ending }] : [];
  return [...click, { kind: "press", chords }, ...enter];
}

function keyGestures({ keys, repeat = 1, holdSeconds, state }: DesktopStep & { action: "key" }): Gesture[] {
  const chords = parseChords(keys);
  const together = [...new Set(chords.flat())];
  const isHeld = state !== undefined || Boolean(holdSeconds);
  if ((isHeld ? [together] : chords).some((chord) => chord.length > MAX_CHORD_LENGTH))
    throw refusal(`At most ${MAX_CHORD_LENGTH} keys can be down together.`);
  if ([state, holdSeconds, repeat > 1].filter(Boolean).length > 1)
    throw refusal("Give only one of `state`, `holdSeconds` and `repeat`.");
  if (chords.length * repeat > MAX_PRESSES) throw refusal(`One call can press at most ${MAX_PRESSES} keys.`);
  if (state) return [{ kind: "keys", keys: together, state }];
  if (holdSeconds) return holding(together, [{ kind: "pause", ms: holdSeconds * 1000 }]);
  return [{ kind: "press", chords: Array.from({ length: repeat }, () => chords).flat() }];
}

function holding(keys: Chord, gestures: Gesture[]): Gesture[] {
  if (keys.length === 0) return gestures;
  return [{ kind: "keys", keys, state: "down" }, ...gestures, { kind: "keys", keys, state: "up" }];
}

function wheel(pixels: number, back: number, forth: number): Gesture[] {
  const count = Math.max(1, Math.round(Math.abs(pixels) / PIXELS_PER_NOTCH));
  return pixels === 0 ? [] : [{ kind: "wheel", button: pixels < 0 ? back : forth, count }];
}

function refusal(message: string): ToolError {
  return new ToolError(message, { kind: "input" });
}
