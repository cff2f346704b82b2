import { digest, type Json } from "../../../core/json.ts";
import { textOf } from "../../../models/fields.ts";

/** Stands in for encrypted content: only this item of this model has it, and checking it needs no memory. */
export function seal(model: Json | undefined, id: Json | undefined): string {
  return `gAAAA${digest([textOf(model), textOf(id)])}`;
}
