import type { Truth } from "../truth.ts";
import type { Part } from "./parts.ts";
import type { Pattern, WordPattern } from "./pattern.ts";
import type { Redirect } from "./redirects.ts";
import { isAssignment, type Word } from "./words.ts";

type Fit = (pattern: WordPattern, word: Word) => boolean;

/** For an allow rule: whether the pattern covers the part as written, whatever its expansions give. */
export function covers(pattern: Pattern, { words, redirects, doubt }: Part): boolean {
  const spells = (wanted: Pattern["redirects"][number], { operator, target }: Redirect) =>
    wanted.operator === operator && isWithin(wanted.target, target);
  const assignments = countAssignments(words);
  return (
    doubt === undefined &&
    assignments === countAssignments(pattern.words.map((word) => word?.[0] ?? "")) &&
    (words.length > 0 || pattern.redirects.length > 0) &&
    aligns(pattern.words, words, isWithin, false) &&
    pattern.redirects.every((wanted) => redirects.some((redirect) => spells(wanted, redirect))) &&
    redirects.every((redirect) => !redirect.reachesOut || pattern.redirects.some((wanted) => spells(wanted, redirect)))
  );
}

/** For a deny or ask rule: `undefined` if that depends on what only the running shell knows. */
export function catches(pattern: Pattern, part: Part): Truth {
  // `git push*` is meant to catch `git push origin` too.
  const words =
    pattern.words.at(-1)?.at(-1) === "" || pattern.words.length === 0 ? [...pattern.words, null] : pattern.words;
  const holds = (fit: Fit, stretches: boolean) =>
    aligns(words, part.words, fit, stretches) &&
    pattern.redirects.every((wanted) =>
      part.redirects.some(
        ({ operator, target }) =>
          operator.includes(">") === wanted.operator.includes(">") && fit(wanted.target, target),
      ),
    );
  if (holds(fits, false)) return part.isGuess ? undefined : true;
  const isUnread = part.doubt !== undefined && part.words.every((word) => typeof word !== "string" && word.repeats);
  return isUnread || holds(couldFit, true) ? undefined : false;
}

function countAssignments(words: Word[]): number {
  const index = words.findIndex((word) => !isAssignment(word));
  return index < 0 ? words.length : index;
}

/** With `stretches`, a word that repeats may fill any number of places in the pattern. */
function aligns(pattern: Pattern["words"], words: Word[], fit: Fit, stretches: boolean): boolean {
  // reached[n]: the words so far can fill the first n places.
  let reached = [true];
  for (const [place, wanted] of pattern.entries()) reached.push(wanted === null && reached[place] === true);
  for (const word of words) {
    const repeats = stretches && typeof word !== "string" && word.repeats;
    const next = [repeats && reached[0] === true];
    for (const [place, wanted] of pattern.entries()) {
      const [before, same] = [next[place] === true, reached[place + 1] === true];
      if (wanted === null) next.push(before || same);
      else if (repeats) next.push(same || (before && fit(wanted, word)));
      else next.push(reached[place] === true && fit(wanted, word));
    }
    if (!next.includes(true)) return false;
    reached = next;
  }
  return reached.at(-1) === true;
}

function fits([head = "", ...runs]: WordPattern, word: Word): boolean {
  if (typeof word !== "string") return false;
  const tail = runs.pop();
  if (tail === undefined) return word === head;
  let position = head.length;
  for (const run of runs) {
    const found = word.indexOf(run, position);
    if (found < 0) return false;
    position = found + run.length;
  }
  return word.startsWith(head) && word.endsWith(tail) && word.length - position >= tail.length;
}

/** `out/*` does not cover `out/../secret`. `NAME=*` covers any value. */
function isWithin(pattern: WordPattern, word: Word): boolean {
  const [head = "", tail] = pattern;
  if (typeof word !== "string") {
    return pattern.length === 2 && tail === "" && (head === "" || (head.endsWith("=") && word.head.startsWith(head)));
  }
  const climbs =
    pattern.length > 1 && head.includes("/") && word.slice(head.lastIndexOf("/")).split("/").includes("..");
  return fits(pattern, word) && !climbs;
}

function couldFit(pattern: WordPattern, word: Word): boolean {
  if (typeof word === "string") return fits(pattern, word);
  const [head = "", tail = ""] = [pattern[0], pattern.at(-1)];
  if (pattern.length === 1) return fits([word.head, word.tail], head);
  return (
    (head.startsWith(word.head) || word.head.startsWith(head)) && (tail.endsWith(word.tail) || word.tail.endsWith(tail))
  );
}
