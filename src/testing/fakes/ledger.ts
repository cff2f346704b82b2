import { canonical, digest, type JsonObject } from "../../core/json.ts";
import { demand } from "./rules.ts";
import type { Dialect } from "./types.ts";

/** Stands for whatever a raw stream held, which the fake does not read. */
const ANYTHING = "*";

/** Remembers the opaque fields of each reply, and the conversation in which they were issued. */
export class Ledger {
  readonly #dialect: Dialect;
  readonly #issued = new Map<string, Set<string>>();
  readonly #capacity: number;

  /** Past `capacity` replies, the oldest are forgotten. */
  constructor(dialect: Dialect, capacity = Infinity) {
    this.#dialect = dialect;
    this.#capacity = capacity;
  }

  /** Throws if a reply came back changed. Gives the function that records the next one. */
  check(body: JsonObject, messages: JsonObject[]): (reply: JsonObject | undefined) => void {
    let prefix = digest([body.model, this.#dialect.binding(body)]);
    for (const [index, message] of messages.entries()) {
      if (message.role === "assistant") this.#checkReply(`messages.${index}`, message, this.#issued.get(prefix));
      prefix = digest([prefix, message]);
    }
    return (reply) => {
      const issued = this.#issued.get(prefix) ?? new Set();
      this.#issued.set(prefix, issued.add(reply ? canonical(this.#dialect.opaque(reply)) : ANYTHING));
      const [oldest = ""] = this.#issued.keys();
      if (this.#issued.size > this.#capacity) this.#issued.delete(oldest);
    };
  }

  #checkReply(where: string, message: JsonObject, issued: Set<string> | undefined): void {
    const opaque = this.#dialect.opaque(message);
    if (issued) {
      const isIntact = issued.has(ANYTHING) || issued.has(canonical(opaque));
      demand(isIntact, `${where}: its reasoning or signature is missing or altered.`);
    } else {
      demand(opaque.length === 0, `${where}: its reasoning or signature is foreign, or what precedes it has changed.`);
    }
  }
}
