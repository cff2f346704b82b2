/** `undefined` means that the question has no answer, as when a word is compared with a number. */
export type Truth = boolean | undefined;

export function not(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function some(truths: Truth[]): Truth {
  return not(every(truths.map(not)));
}

export function every(truths: Truth[]): Truth {
  return truths.includes(false) ? false : truths.includes(undefined) ? undefined : true;
}
