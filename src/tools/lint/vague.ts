/** A longer phrase may repeat the name and still say all that there is to say. */
const MAX_BARE_TERMS = 2;

export function vagueness(description: string, { described, named }: Wording): Problem[] {
  if (description.trim() === "") return [{ rule: "no-description", message: `It has no description. ${ADVICE}` }];
  const telling = [...described].filter((term) => !EMPTY_TERMS.has(term));
  const isVague = telling.length < 2 || (telling.length <= MAX_BARE_TERMS && telling.every((term) => named.has(term)));
  return isVague ? [{ rule: "vague", message: `Its description adds little to its name. ${ADVICE}` }] : [];
}
