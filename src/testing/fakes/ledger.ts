import { canonical, digest, type JsonObject } from "../../core/json.ts";
import { textOf } from "../../models/fields.ts";
import { demand } from "./rules.ts";
import type { Dialect } from "./types.ts";

/** Stands for whatever a raw stream held, which the fake does not read. */
const ANYTHING = "*";

/** Remembers the opaque fields of each reply, and the conversation in which they were issued. */
export class Ledger {
  readonly #dialect: Dialect;
  readonly #capacity: number;
  readonly #byPrefix = new Map<string, Set<string>>();
  readonly #byModel = new Set<string>();

  /** Past `capacity` replies, the oldest are forgotten. */
  constructor(dialect: Dialect, capacity = Infinity) {
    this.#dialect = dialect;
    this.#capacity = capacity;
  }

  /** Throws if a reply came back changed. Gives the function that records the next one. */
  check(body: JsonObject, messages: JsonObject[]): (reply: JsonObject | undefined) => void {
    const model = textOf(body.model);
    let prefix = digest([model, this.#dialect.binding(body)]);
    for (const [index, message] of messages.entries()) {
      if (message.role === "assistant")
        this.#checkReply(`messages.${index}`, this.#dialect.opaque(message), model, prefix);
      prefix = digest([prefix, message]);
    }
    return (reply) => {
      const opaque = reply ? canonical(this.#dialect.opaque(reply)) : ANYTHING;
      this.#byPrefix.set(prefix, (this.#byPrefix.get(prefix) ?? new Set()).add(opaque));
      this.#byModel.delete(model + opaque);
      this.#byModel.add(model + opaque);
      for (const records of [this.#byPrefix, this.#byModel]) {
        const [oldest = ""] = records.keys();
        if (records.size > this.#capacity) records.delete(oldest);
      }
    };
  }

  #checkReply(where: string, opaque: unknown[], model: string, prefix: string): void {
    const forms = [ANYTHING, canonical(opaque)];
    const issued = this.#byPrefix.get(prefix);
    if (issued)
      return demand(
        forms.some((form) => issued.has(form)),
        `${where}: its reasoning or signature is missing or altered.`,
      );
    if (opaque.length === 0) return;
    demand(!this.#dialect.isBound, `${where}: its reasoning or signature is foreign, or what precedes it has changed.`);
    demand(
      forms.some((form) => this.#byModel.has(model + form)),
      `${where}: its reasoning or signature is foreign or altered.`,
    );
  }
}
