import { stripVTControlCharacters } from "node:util";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Confined } from "../../sandbox/sandbox.ts";

const REPLY_MS = 30_000;
const MAX_HEADER_LENGTH = 16;
const TAIL_BYTES = 2000;

export interface Reply {
  status: number;
  body: Buffer;
}

/** Splits the driver's output into replies. Whatever runs in the sandbox can write there, so it throws at anything else. */
export class ReplyReader {
  readonly #maxBytes: number;
  #header = "";
  #reply: Reply | undefined;
  #filled = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  *read(chunk: Buffer): Generator<Reply> {
    let at = 0;
    while (at < chunk.length) {
      if (this.#reply) {
        const copied = chunk.copy(this.#reply.body, this.#filled, at);
        at += copied;
        this.#filled += copied;
      } else this.#takeHeader(chunk.toString("latin1", at, ++at));
      if (this.#reply?.body.length === this.#filled) {
        const reply = this.#reply;
        [this.#reply, this.#filled] = [undefined, 0];
        yield reply;
      }
    }
  }

  #takeHeader(character: string): void {
    this.#header += character;
    if (character !== "\n" && this.#header.length < MAX_HEADER_LENGTH) return;
    const [, status, length] = /^(\d+) (\d+)\n$/.exec(this.#header) ?? [];
    if (!(Number(length) <= this.#maxBytes)) throw new Error("it sent something that is no reply");
    this.#header = "";
    this.#reply = { status: Number(status), body: Buffer.alloc(Number(length)) };
  }
}

/** Requests to the driver, answered in order. Any breach of the protocol, or a late reply, ends the sandbox. */
export class Channel {
  readonly #confined: Confined;
  readonly #waiting: ((reply: Reply | undefined) => void)[] = [];
  #tail = Buffer.alloc(0);
  #problem: string | undefined;

  constructor(confined: Confined, maxReplyBytes: number) {
    this.#confined = confined;
    const reader = new ReplyReader(maxReplyBytes);
    confined.stdout.on("data", (chunk: Buffer) => {
      if (this.#problem) return;
      try {
        for (const reply of reader.read(chunk)) {
          const answer = this.#waiting.shift();
          if (!answer) throw new Error("it sent a reply that nothing asked for");
          answer(reply);
        }
      } catch (error) {
        this.#break(messageOf(error));
      }
    });
    confined.stdout.on("end", () => this.#break("its sandbox ended"));
    confined.stderr.on("data", (chunk: Buffer) => {
      this.#tail = Buffer.concat([this.#tail, chunk]).subarray(-TAIL_BYTES);
    });
  }

  get isBroken(): boolean {
    return this.#problem !== undefined;
  }

  /** The end of what the application and the sandbox printed, to follow a sentence. */
  get lastWords(): string {
    const said = stripVTControlCharacters(this.#tail.toString()).trim();
    return said ? ` Its last output:\n${said}` : "";
  }

  /** With no words, it only waits for the next reply. No word may hold white space. */
  async ask(...words: (string | number)[]): Promise<Reply> {
    const timer = setTimeout(() => this.#break(`it gave no answer in ${REPLY_MS / 1000} seconds`), REPLY_MS);
    const reply = await new Promise<Reply | undefined>((resolve) => {
      if (this.#problem) return resolve(undefined);
      this.#waiting.push(resolve);
      if (words.length > 0) this.#confined.stdin.write(`${words.join(" ")}\n`);
    });
    clearTimeout(timer);
    if (!reply) throw new ToolError(`The desktop is lost, since ${this.#problem}.${this.lastWords}`);
    return reply;
  }

  async close(): Promise<void> {
    this.#break("it was closed");
    await this.#confined.exited;
  }

  #break(problem: string): void {
    this.#problem ??= problem;
    void this.#confined.kill();
    for (const answer of this.#waiting.splice(0)) answer(undefined);
  }
}
