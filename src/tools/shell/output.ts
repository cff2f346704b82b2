import { plural } from "../../core/text.ts";

/** Keeps the head and the tail of a stream of bytes, in bounded memory. */
export class Excerpt {
  /** How many were added, kept or not. */
  bytes = 0;
  readonly #half: number;
  #head = Buffer.alloc(0);
  #tail = Buffer.alloc(0);

  constructor(keptBytes: number) {
    this.#half = keptBytes / 2;
  }

  add(chunk: Buffer): void {
    this.bytes += chunk.length;
    const room = this.#half - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    if (chunk.length > room) this.#tail = Buffer.concat([this.#tail, chunk.subarray(room)]).subarray(-this.#half);
  }

  get omittedBytes(): number {
    return this.bytes - this.#head.length - this.#tail.length;
  }

  text(): string {
    if (this.omittedBytes === 0) return decode(Buffer.concat([this.#head, this.#tail]));
    return `${decode(this.#head)}\n[${plural(this.omittedBytes, "byte")} left out]\n${decode(this.#tail)}`;
  }
}

/** What is not text becomes U+FFFD, and so does NUL, which many stores and providers refuse. */
function decode(bytes: Buffer): string {
  return bytes.toString("utf8").replaceAll("\0", "\uFFFD");
}

/** Splits a stream at the first marker, wherever the chunks happen to end. */
export class Frame {
  readonly #marker: Buffer;
  readonly #emit: (chunk: Buffer) => void;
  #held: Buffer = Buffer.alloc(0);

  constructor(marker: string, emit: (chunk: Buffer) => void) {
    this.#marker = Buffer.from(marker);
    this.#emit = emit;
  }

  /** Emits what comes before the marker. Once that is found, gives what came after it. */
  add(chunk: Buffer): Buffer | undefined {
    const bytes = Buffer.concat([this.#held, chunk]);
    const found = bytes.indexOf(this.#marker);
    const end = found >= 0 ? found : Math.max(0, bytes.length - this.#marker.length + 1);
    this.#held = bytes.subarray(found >= 0 ? bytes.length : end);
    this.#emit(bytes.subarray(0, end));
    return found >= 0 ? bytes.subarray(found + this.#marker.length) : undefined;
  }

  /** For a stream that ends with no marker: emits what was held back in case it began one. */
  flush(): void {
    this.#emit(this.#held);
    this.#held = Buffer.alloc(0);
  }
}
