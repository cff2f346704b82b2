import type { JsonObject } from "./json.ts";
import type { Effect } from "./tool.ts";

/** What a call would act on, as its tool's `inspect` found it just before the call was judged. */
export interface Sighting {
  /** It joins the input as `on`, so rules can match it and an approval is bound to it. Whoever calls cannot set it. */
  on: JsonObject;
  /** What this very call does, where that is less than its tool declares. */
  effect?: Effect;
  /** A sentence for the approver, such as "It submits a form." */
  reason?: string;
  /** A reason to ask that no rule and no standing approval lifts. */
  guard?: string;
  /** The keys of `on` that a standing approval made from this call is limited to, such as its origin. */
  place?: string[];
}

/** Conditions, as a rule has them, that hold wherever the sighting's place is the same. */
export function placeOf({ on, place = [] }: Sighting): JsonObject {
  return Object.fromEntries(place.map((key) => [`on.${key}`, on[key] ?? null]));
}
