import type { MouseButton, Size, Spot } from "../../core/gui.ts";
import { type Arguments, Untranslatable } from "../gui/arguments.ts";
import { chordOf, type Reader, towards } from "../gui/translate.ts";

// The functions of Gemini's `computerUse`, as our actions.

const GRID = 1000;
/** In steps of the grid, and in pixels. */
const DEFAULT_MAGNITUDE = { older: 800, current: 300 };

/** The pixel, along a side of this length, at which a step of the 0-999 grid begins. */
function pixelOf(step: number, length: number): number {
  return Math.floor((step * length) / GRID);
}

function point(given: Arguments, { width, height }: Size, prefix = ""): Spot {
  const pixel = (name: string, length: number) => {
    const step = given.number(prefix + name);
    if (step < 0 || step >= GRID) throw new Untranslatable(`\`${prefix}${name}\` must be from 0 to ${GRID - 1}`);
    return pixelOf(step, length);
  };
  return { x: pixel("x", width), y: pixel("y", height) };
}

function optionalPoint(given: Arguments, size: Size): Spot {
  return given.has("x") || given.has("y") ? point(given, size) : {};
}

function click(how: { button?: MouseButton; count?: number } = {}): Reader {
  return (given, { size }) => ({ does: "click", ...point(given, size), ...how });
}

function type(clearsByDefault: boolean): Reader {
  return (given, { size }) => ({
    does: "type",
    ...optionalPoint(given, size),
    text: given.text("text"),
    clear: (given.optional("flag", "clear_before_typing") ?? clearsByDefault) || undefined,
    submit: given.optional("flag", "press_enter") || undefined,
  });
}

/** Google's documentation has `magnitude_in_pixels`, and its sample has `magnitude`, on the grid. */
function scroll(isOlder: boolean): Reader {
  return (given, { size }) => {
    const pixels = given.optional("number", "magnitude_in_pixels");
    const steps =
      pixels === undefined
        ? (given.optional("number", "magnitude") ?? (isOlder ? DEFAULT_MAGNITUDE.older : undefined))
        : undefined;
    if ((pixels ?? steps ?? 0) < 0) throw new Untranslatable("the magnitude cannot be negative");
    const distance = (axis: keyof Size) =>
      steps === undefined ? (pixels ?? DEFAULT_MAGNITUDE.current) : pixelOf(steps, size[axis]);
    return { does: "scroll", ...optionalPoint(given, size), ...towards(given.text("direction"), distance) };
  };
}

/** As a list, or joined as in `Control+C`, where the capital means no Shift. */
const hotkey: Reader = (given) => {
  const keys = given.read("keys", "a list of keys", (value): value is string | string[] =>
    [value].flat().every((each) => typeof each === "string"),
  );
  return { does: "key", keys: chordOf(typeof keys === "string" ? keys.split(/(?<=[^+])\+/) : keys).toLowerCase() };
};

function key(state?: "down" | "up"): Reader {
  return (given) => ({ does: "key", keys: chordOf([given.text("key")]), state });
}

const SHARED: Record<string, Reader> = {
  navigate: (given) => ({ does: "navigate", url: given.text("url") }),
  go_back: () => ({ does: "navigate", url: "back" }),
  go_forward: () => ({ does: "navigate", url: "forward" }),
  drag_and_drop(given, { size }) {
    const [from, to] = given.has("start_x") ? ["start_", "end_"] : ["", "destination_"];
    return { does: "drag", path: [point(given, size, from), point(given, size, to)] };
  },
};

export const CURRENT_ACTIONS: Record<string, Reader> = {
  ...SHARED,
  click: click(),
  double_click: click({ count: 2 }),
  triple_click: click({ count: 3 }),
  middle_click: click({ button: "middle" }),
  right_click: click({ button: "right" }),
  mouse_down: (given, { size }) => ({ does: "mouse", ...optionalPoint(given, size), state: "down" }),
  mouse_up: (given, { size }) => ({ does: "mouse", ...optionalPoint(given, size), state: "up" }),
  move: (given, { size }) => ({ does: "move", ...point(given, size) }),
  type: type(false),
  scroll: scroll(false),
  hotkey,
  press_key: key(),
  key_down: key("down"),
  key_up: key("up"),
  wait: (given) => ({ does: "wait", seconds: given.optional("number", "seconds") ?? 1 }),
  take_screenshot: () => ({ does: "screenshot" }),
};

export const OLDER_ACTIONS: Record<string, Reader> = {
  ...SHARED,
  // The browser opens with the first action, whatever that is.
  open_web_browser: () => ({ does: "screenshot" }),
  click_at: click(),
  hover_at: (given, { size }) => ({ does: "move", ...point(given, size) }),
  type_text_at: type(true),
  scroll_at: scroll(true),
  scroll_document: scroll(true),
  key_combination: hotkey,
  wait_5_seconds: () => ({ does: "wait", seconds: 5 }),
};
