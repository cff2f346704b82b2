// One vocabulary for browsers and desktops. Toolsets carry it out, and adapters map their providers' own forms to it.
// Coordinates are pixels of the whole screenshot, from its top left.

export interface Size {
  width: number;
  height: number;
}

/** An element of the last snapshot, which only a browser has, or a point. With neither, it is where the pointer or the focus is. */
export interface Spot {
  ref?: string;
  x?: number;
  y?: number;
}

/** What must come to hold, within a few seconds, for an action to count as having worked. A desktop knows only `title`. */
export interface Expectation {
  text?: string;
  noText?: string;
  /** A part of it. */
  url?: string;
  title?: string;
  element?: { role: string; name?: string };
}

/** What any action may carry. */
export interface Asides {
  /** The result is to have a screenshot. */
  screenshot?: boolean;
  /** A provider's own safety check. The action then needs an approval of its own. */
  caution?: string;
  expect?: Expectation;
  /** In a browser, the tab to bring forward and act in. */
  tab?: string;
}

export type MouseButton = "left" | "right" | "middle";

/** Keys are spelt as in `Enter`, `ctrl+shift+t` or xdotool's `Page_Down`, in any case. `modifiers` is such as `ctrl+shift`. */
export interface CommonActions {
  /** `region` is [left, top, right, bottom], and zooms in. */
  screenshot: { region?: number[] };
  click: Spot & { button?: MouseButton; count?: number; modifiers?: string };
  /** With no spot it only says where the pointer is. */
  move: Spot;
  /** Half of a click of the left button. */
  mouse: Spot & { state: "down" | "up" };
  /** Through two or more spots. */
  drag: { path: Spot[]; modifiers?: string };
  /** By pixels, right and down. With only a `ref`, until that is in view. */
  scroll: Spot & { dx?: number; dy?: number; modifiers?: string };
  /** `text`, or the `credential` of that name. `clear` first empties the field, and `submit` presses Enter afterwards. */
  type: Spot & { text?: string; credential?: string; clear?: boolean; submit?: boolean };
  /** Chords, with spaces between them. `state` gives only half of a press. */
  key: { keys: string; repeat?: number; holdSeconds?: number; state?: "down" | "up" };
  /** For so long, or with `expect` until that holds and for so long at most. */
  wait: { seconds?: number };
}

export interface BrowserActions extends CommonActions {
  /** An address, whose scheme may be missing, or `back`, `forward` or `reload`. */
  navigate: { url: string };
  /** The accessibility tree with refs: all of it, what is under `ref`, or what matches `query`. `offset` pages by lines. */
  snapshot: { ref?: string; query?: string; interactiveOnly?: boolean; depth?: number; offset?: number };
  /** The page's visible text. `offset` pages by characters. */
  text: { offset?: number };
  /** Sets any kind of field: text, a number, a date, a checkbox, or the options of a list. */
  fill: { ref: string; value: string | number | boolean | string[] };
  /** `switch` and `close` take `tab`. */
  tabs: { action: "list" | "new" | "switch" | "close" };
  dialog: { accept: boolean; text?: string };
  /** `paths` are in the workspace. */
  upload: { ref: string; paths: string[] };
}

export type GuiShape = `browser-${keyof BrowserActions}` | `desktop-${keyof CommonActions}`;

/** In the output of every browser action that succeeds. `changes` are those since the last action. */
export interface BrowserState {
  url: string;
  tabs: { id: string; title: string; url: string; isActive: boolean }[];
  changes?: (
    | { type: "tab-opened"; tab: string }
    /** `path` is in the workspace. */
    | { type: "download"; url: string; path: string; bytes: number }
    | { type: "download-failed"; url: string; reason: string }
  )[];
}

/** How far one click of a wheel scrolls. */
export const PIXELS_PER_NOTCH = 100;
