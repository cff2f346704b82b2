import { plural } from "../../core/text.ts";

/** Keeps the head and the tail of a stream of bytes, in bounded memory. */
export class Excerpt {
  /** How many were added, kept or not. */
  bytes = 0;
  readonly #half: number;
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #tailBytes = 0;

  constructor(keptBytes: number) {
    this.#half = keptBytes / 2;
  }

  add(chunk: Buffer): void {
    const room = Math.max(0, this.#half - this.bytes);
    this.bytes += chunk.length;
    if (room > 0) this.#head.push(chunk.subarray(0, room));
    if (chunk.length <= room) return;
    this.#tail.push(chunk.subarray(room));
    this.#tailBytes += chunk.length - room;
    // Trimming only now and then keeps the time linear, however small the chunks.
    if (this.#tailBytes > 2 * this.#half) [this.#tail, this.#tailBytes] = [[this.#keptTail()], this.#half];
  }

  get omittedBytes(): number {
    return Math.max(0, this.bytes - 2 * this.#half);
  }

  text(): string {
    if (this.omittedBytes === 0) return decode(Buffer.concat([...this.#head, ...this.#tail]));
    const [head, tail] = [decode(Buffer.concat(this.#head)), decode(this.#keptTail())];
    return `${head}\n[${plural(this.omittedBytes, "byte")} left out]\n${tail}`;
  }

  #keptTail(): Buffer {
    return Buffer.concat(this.#tail).subarray(-this.#half);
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
