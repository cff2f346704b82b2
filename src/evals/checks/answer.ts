import type { Run } from "../../core/journal/view.ts";
import { shorten } from "../../core/text.ts";
import { compileConditions, describeConditions } from "../../policies/conditions.ts";
import { listOf, type Task } from "../tasks/task.ts";

/** A letter or a digit of a script that puts spaces between its words. */
const IN_WORD =
  /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{N}\p{M}]/u;

/** A run with no model answers with its output. */
export function answerOf({ text, output }: Run): string {
  return text === "" && output !== undefined ? JSON.stringify(output) : text;
}

/** What is wrong with the answer, by the checks that need nothing else. */
export function faultsInAnswer({ expect, contains, equals, matches, output }: Task, run: Run): string[] {
  const answer = answerOf(run);
  const said = normalise(answer);
  const quote = (text: string) => JSON.stringify(shorten(text, 200));
  return [
    ...listOf(expect).flatMap((words) => {
      if (hasWords(said, normalise(words))) return [];
      const near = said.includes(normalise(words)) ? ", but as part of a longer word or number" : "";
      return `The answer lacks ${quote(words)}${near}.`;
    }),
    ...listOf(contains).flatMap((text) => (said.includes(normalise(text)) ? [] : `The answer lacks ${quote(text)}.`)),
    equals !== undefined && said !== normalise(equals) && `The answer is not ${quote(equals)}.`,
    matches !== undefined &&
      compileConditions({ answer: { matches } }, "every")({ answer }) !== true &&
      `The answer does not match ${quote(matches)}.`,
    output !== undefined &&
      compileConditions(output, "every")(run.output) !== true &&
      `The output does not have ${describeConditions(output)}.`,
  ].filter((fault) => fault !== false);
}

function normalise(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim();
}

/** So that "4" is not found in "42", "4.5" or "-4", nor "correct" in "incorrect". */
function hasWords(text: string, words: string): boolean {
  const joins = (left = "", right = "") => IN_WORD.test(left) && IN_WORD.test(right);
  for (let start = text.indexOf(words); start >= 0; start = text.indexOf(words, start + 1)) {
    const end = start + words.length;
    const [before, after] = [text.slice(Math.max(0, start - 2), start), text.slice(end, end + 20)];
    const isInNumber =
      (/^\d/.test(words) && /(\d[.,]|(^|[\s(])[-−.])$/.test(before)) ||
      (/\d$/.test(words) && /^(,\d|\.0*[1-9])/.test(after));
    if (!isInNumber && !joins(text[start - 1], words[0]) && !joins(words.at(-1), text[end])) return true;
  }
  return false;
}
