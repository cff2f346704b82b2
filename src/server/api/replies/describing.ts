import type { z } from "@hono/zod-openapi";
import type { Json } from "../../../core/json.ts";

/** The keys of every member of a union, and below them, as dotted paths. Free-form JSON has none. */
type Paths<T> = Json extends T
  ? never
  : T extends readonly (infer Item)[]
    ? Paths<Item>
    : T extends object
      ? string extends keyof T
        ? never
        : { [Key in keyof T & string]-?: Key | `${Key}.${Paths<Required<T>[Key]>}` }[keyof T & string]
      : never;

/** Compiles only if the schema takes every `T`, and names each of its fields. */
export function describing<T>() {
  return <Schema extends z.ZodType>(
    schema: Schema &
      ([T] extends [z.infer<Schema>] ? unknown : "the schema refuses some values") &
      ([Paths<T>] extends [Paths<z.infer<Schema>>] ? unknown : { lacks: Exclude<Paths<T>, Paths<z.infer<Schema>>> }),
  ): Schema => schema;
}
