import { useState } from "react";
import type { Json } from "../../../src/core/json.ts";
import { sessionToken } from "../api/session.ts";

/** Names one request, so that sending it twice acts once. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** What was typed and not sent yet. It outlasts a closed form or a look at another page, but not a reload or a session. */
export class Drafts<T extends Json> {
  readonly #kept = new Map<string, T>();

  constructor() {
    sessionToken.subscribe(() => this.#kept.clear());
  }

  /** Like `useState`, for a component whose `key` does not change. */
  use(key: string, initial: T): [value: T, set: (value: T) => void] {
    const [value, setValue] = useState(() => this.#kept.get(key) ?? initial);
    return [value, (next) => (this.#kept.set(key, next), setValue(next))];
  }

  get(key: string): T | undefined {
    return this.#kept.get(key);
  }

  drop(key: string): void {
    this.#kept.delete(key);
  }
}
