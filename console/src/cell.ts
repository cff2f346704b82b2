import { useSyncExternalStore } from "react";

/** A value outside React that components can follow. */
export class Cell<T> {
  #value: T;
  readonly #listeners = new Set<() => void>();

  constructor(value: T) {
    this.#value = value;
  }

  readonly get = (): T => this.#value;

  set(value: T): void {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  use(): T {
    return useSyncExternalStore(this.subscribe, this.get);
  }
}

/** Kept in the browser, and the same in all its tabs. Where storage is refused, it lasts as long as the page. */
export function storedCell(name: string): Cell<string | undefined> {
  const key = `fairlead ${location.pathname} ${name}`;
  const read = () => unlessRefused(() => localStorage.getItem(key) ?? undefined);
  const cell = new Cell(read());
  cell.subscribe(() => {
    const value = cell.get();
    unlessRefused(() => (value === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, value)));
  });
  addEventListener("storage", () => cell.set(read()));
  return cell;
}

function unlessRefused<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}
