import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";

/** Says why a provider's action has no exact equal among ours. */
export class Untranslatable extends Error {}

/** The arguments of a provider's action. `null` counts as absent, and a read throws for a value of the wrong kind. */
export class Arguments {
  readonly #unread: Map<string, Json>;

  constructor(given: JsonObject) {
    this.#unread = new Map(Object.entries(given).filter(([, value]) => value !== null));
  }

  has(name: string): boolean {
    return this.#unread.has(name);
  }

  take(name: string): Json | undefined {
    const value = this.#unread.get(name);
    this.#unread.delete(name);
    return value;
  }

  read<Value extends Json>(name: string, kind: string, fits: (value: Json) => value is Value): Value {
    const value = this.take(name);
    if (value === undefined || !fits(value)) throw new Untranslatable(`\`${name}\` must be ${kind}`);
    return value;
  }

  optional<Kind extends "text" | "number" | "flag" | "texts">(
    kind: Kind,
    name: string,
  ): ReturnType<this[Kind]> | undefined;
  optional(kind: "text" | "number" | "flag" | "texts", name: string): Json | undefined {
    return this.has(name) ? this[kind](name) : undefined;
  }

  text(name: string): string {
    return this.read(name, "text", isText);
  }

  number(name: string): number {
    return this.read(name, "a number", isNumber);
  }

  flag(name: string): boolean {
    return this.read(name, "true or false", (value) => typeof value === "boolean");
  }

  texts(name: string): string[] {
    return this.read(
      name,
      "a list of texts",
      (value): value is string[] => Array.isArray(value) && value.every(isText),
    );
  }

  numbers(name: string, count: number): number[] {
    const fits = (value: Json): value is number[] =>
      Array.isArray(value) && value.length === count && value.every(isNumber);
    return this.read(name, `a list of ${count} numbers`, fits);
  }

  object<Result>(name: string, read: (inner: Arguments) => Result): Result {
    return readAll(this.read(name, "an object", isJsonObject), read);
  }

  /** An argument that was passed over would make the action another than the model meant. */
  expectAllRead(): void {
    const [stray] = this.#unread.keys();
    if (stray !== undefined) throw new Untranslatable(`\`${stray}\` is not supported`);
  }
}

export function readAll<Result>(given: Json | undefined, read: (given: Arguments) => Result): Result {
  if (!isJsonObject(given)) throw new Untranslatable("an object is needed");
  const all = new Arguments(given);
  const result = read(all);
  all.expectAllRead();
  return result;
}

function isText(value: Json): value is string {
  return typeof value === "string";
}

function isNumber(value: Json): value is number {
  return typeof value === "number";
}
