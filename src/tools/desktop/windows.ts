import { shorten } from "../../core/text.ts";
import { type Box, contains, type Point } from "./scale.ts";

const MAX_TITLE_LENGTH = 200;
const WINDOW = /^window (\d{1,10}) (-?\d{1,5}) (-?\d{1,5}) (\d{1,5}) (\d{1,5}) ?(.*)$/s;

export interface Window extends Box {
  id: number;
  title: string;
}

/** The little that is needed of a window manager: which windows there are, and which should get the keys. */
export class Windows {
  /** From the bottom up. */
  all: readonly Window[] = [];
  active: Window | undefined;
  /** Where the display's focus was last put or seen. */
  #focused: number | undefined;
  #hasOpened = false;

  /** Takes in the driver's list. A new window, such as a dialog, becomes the active one. */
  update(listing: string): void {
    const [root, ...listed] = listing.split("\n").flatMap(readWindow);
    // Toolkits keep windows of one pixel for their own ends.
    const all = listed.filter(({ width, height }) => width > 1 && height > 1);
    const focus = Number(/^focus (\d+)/.exec(listing)?.[1] ?? 0);
    const withId = (id: number | undefined) => all.find((window) => window.id === id);
    const opened = all.findLast(({ id }) => !this.all.some((known) => known.id === id));
    const taken = focus === this.#focused ? undefined : withId(focus);
    this.active = opened ?? taken ?? withId(this.active?.id) ?? all.at(-1);
    this.all = all;
    this.#hasOpened ||= opened !== undefined;
    // Any other window is a menu or a part of the active one, and keeps the focus.
    if (withId(focus) || focus <= 1 || focus === root?.id) this.#focused = focus;
  }

  at(point: Point): Window | undefined {
    return this.all.findLast((window) => contains(window, point));
  }

  /** A click chooses a window, but does not raise it: a dialog must never end up under its parent. */
  choose(point: Point): void {
    this.active = this.at(point) ?? this.active;
  }

  /** The window that must now be given the focus, if one must. A new one counts even if it took the focus itself. */
  takeUnfocused(): Window | undefined {
    if (!this.active || (this.active.id === this.#focused && !this.#hasOpened)) return undefined;
    [this.#focused, this.#hasOpened] = [this.active.id, false];
    return this.active;
  }
}

function readWindow(line: string): Window[] {
  const [, id, x, y, width, height, title] = WINDOW.exec(line) ?? [];
  if (title === undefined) return [];
  const box = { x: Number(x), y: Number(y), width: Number(width), height: Number(height) };
  return [{ id: Number(id), ...box, title: shorten(title.replaceAll(/\p{Cc}/gu, " "), MAX_TITLE_LENGTH) }];
}
