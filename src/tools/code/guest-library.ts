// Like `guest`, each of these runs inside QuickJS from its own source text, and can use nothing outside itself.

/** Text stays as it is, and data becomes JSON. What JSON would lose or refuse is put in words. */
export function showValue(value: unknown): string {
  const ancestors: unknown[] = [];
  function plain(item: unknown): unknown {
    if (item instanceof Promise) return "[a promise: put `await` before the call]";
    if (item instanceof Error) return `${item.name}: ${item.message}`;
    if (item instanceof Map) return Object.fromEntries(Array.from(item, ([key, each]) => [showValue(key), each]));
    if (item instanceof Set) return [...item];
    if (typeof item === "function") return "[a function, not called]";
    if (typeof item === "bigint" || typeof item === "symbol" || item instanceof RegExp) return item.toString();
    return typeof item === "number" && !Number.isFinite(item) ? String(item) : item;
  }
  const top = plain(value);
  if (typeof top === "string") return top;
  if (top === undefined) return "undefined";
  const originals: unknown[] = [];
  return JSON.stringify(value, function (this: unknown, _, item: unknown) {
    originals.length = ancestors.length = ancestors.lastIndexOf(this) + 1;
    if (originals.includes(item)) return "[circular]";
    const shown = plain(item);
    if (typeof shown === "object" && shown !== null) {
      ancestors.push(shown);
      originals.push(item);
    }
    return shown;
  });
}

/** Our own generator (sfc32), so that a new version of the engine replays the same numbers. */
export function seedRandom(a: number, b: number, c: number, d: number): void {
  Math.random = () => {
    const next = (a + b + d) | 0;
    [a, b, c, d] = [b ^ (b >>> 9), (c + (c << 3)) | 0, (((c << 21) | (c >>> 11)) + next) | 0, (d + 1) | 0];
    return (next >>> 0) / 2 ** 32;
  };
}

/** The engine's `URL` has no `searchParams`. */
export function addSearchParams(): void {
  Object.defineProperty(URL.prototype, "searchParams", {
    get(this: URL) {
      return new Proxy(new URLSearchParams(this.search), {
        get: (_, key) => {
          const current = new URLSearchParams(this.search);
          const member: unknown = Reflect.get(current, key);
          if (typeof member !== "function") return member;
          return (...values: unknown[]) => {
            const result: unknown = member.apply(current, values);
            if (["append", "delete", "set", "sort"].includes(String(key))) this.search = current.toString();
            return result;
          };
        },
      });
    },
  });
}
