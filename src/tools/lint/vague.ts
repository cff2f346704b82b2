import { termsOf } from "../search/terms.ts";
import type { Problem, Wording } from "./finding.ts";

/** Words that could describe any tool. */
const EMPTY_TERMS = new Set(
  termsOf(`tool function helper utility method endpoint api handler use useful call run execute perform handle process
    manage work help various general generic misc thing stuff something anything data information operation action task
    need todo tbd fixme description none null undefined`),
);
const ADVICE = "Say what it does, to what, and when to use it.";
/** A longer phrase may repeat the name and still say all that there is to say. */
const MAX_BARE_TERMS = 2;

export function vagueness(description: string, { described, named }: Wording): Problem[] {
  if (description.trim() === "") return [{ rule: "no-description", message: `It has no description. ${ADVICE}` }];
  const telling = [...described].filter((term) => !EMPTY_TERMS.has(term));
  const isVague = telling.length < 2 || (telling.length <= MAX_BARE_TERMS && telling.every((term) => named.has(term)));
  return isVague ? [{ rule: "vague", message: `Its description adds little to its name. ${ADVICE}` }] : [];
}
