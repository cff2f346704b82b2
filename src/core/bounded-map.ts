/** A map that forgets its least recently used entry rather than grow past `capacity`. */
export class BoundedMap<Key, Value> {
  readonly #capacity: number;
  readonly #entries = new Map<Key, Value>();

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get(key: Key): Value | undefined {
    const value = this.#entries.get(key);
    if (value !== undefined) this.set(key, value);
    return value;
  }

  set(key: Key, value: Value): Value {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.#entries.size > this.#capacity) {
      const [oldest = key] = this.#entries.keys();
      this.#entries.delete(oldest);
    }
    return value;
  }

  delete(key: Key): void {
    this.#entries.delete(key);
  }
}
