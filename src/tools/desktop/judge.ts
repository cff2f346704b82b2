import type { Effect } from "../../core/tool.ts";
import { type Chord, isCharacter, isModifier, isShift, KEY, type Keysym } from "./keys.ts";
import type { Plan } from "./plan.ts";
import type { DesktopStep } from "./setup.ts";

const MOTIONS = new Set<Keysym>([KEY.left, KEY.right, KEY.up, KEY.down, KEY.home, KEY.end, KEY.pageup, KEY.pagedown]);
const STRONGEST_FIRST = ["write", "local", "read"] as const;

const POINTING = { click: "clicks", mouse: "presses or releases the mouse button", drag: "drags" };

export interface Judgement {
  effect: Effect;
  /** Of a write: it completes "It". */
  deed?: string;
}

/** What a step could do, given the keys that earlier steps left down. */
export function judge(step: DesktopStep, { gestures, points }: Plan, held: Chord): Judgement {
  if (step.action === "click" || step.action === "mouse" || step.action === "drag")
    return { effect: "write", deed: `${POINTING[step.action]} where nothing says what the target is` };
  if (step.action !== "type" && step.action !== "key") return { effect: "read" };
  if (points.length > 0) return { effect: "write", deed: "clicks where nothing says what the target is, then types" };

  const chords = gestures.flatMap((gesture) => {
    if (gesture.kind === "press") return gesture.chords;
    return gesture.kind === "keys" && gesture.state === "down" ? [gesture.keys] : [];
  });
  // Alone, a space presses the button that has the focus. In text, it is taken for text.
  const isText = step.action === "type" && Boolean(step.text?.trim());
  const effects = new Set(chords.map((chord) => effectOf([...held, ...chord], isText)));
  const effect = STRONGEST_FIRST.find((each) => effects.has(each)) ?? "read";
  if (effect !== "write") return { effect };
  const hasEnter = chords.some((chord) => chord.includes(KEY.enter));
  return {
    effect,
    deed: hasEnter ? "presses Enter, which may submit something" : "presses keys that may run a command",
  };
}

function effectOf(chord: Chord, isText: boolean): Effect {
  const modifiers = chord.filter((key) => isModifier(key) && !isShift(key));
  const keys = chord.filter((key) => !isModifier(key));
  const isPlain = modifiers.length === 0;
  const isByWords = modifiers.every((key) => key === KEY.ctrl || key === KEY.ctrlright);
  const moves = (key: Keysym) => (MOTIONS.has(key) ? isByWords : isPlain && (key === KEY.tab || key === KEY.escape));
  if (keys.every(moves)) return "read";
  const edits = (key: Keysym) => key === KEY.backspace || (isCharacter(key) && (isText || key !== KEY.space));
  return isPlain && keys.every((key) => moves(key) || edits(key)) ? "local" : "write";
}
