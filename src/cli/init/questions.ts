import { FairleadError } from "../../core/errors.ts";
import { suggest } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import { paragraph } from "../terminal/layout.ts";
import { stderr } from "../terminal/output.ts";
import { confirm } from "../terminal/prompts.ts";
import { dim } from "../terminal/style.ts";
import type { Mark } from "./marks.ts";

const QUESTIONS: Record<Mark, { why: string; ask(name: string): string }> = {
  trusted: {
    why: "Every call to a server asks first. Trust one, and the tools that it marks as read-only do not ask.",
    ask: (name) => `Trust ${name}?`,
  },
  private: {
    why: "A run that has read private data and text from outside asks before it sends anything out, whatever the rules allow.",
    ask: (name) => `Does ${name} hold private data?`,
  },
};

/** A mark is given only by name, by its bare flag or by an answer: `--yes` gives none. `undefined` if the person backs out. */
export async function serversToMark(
  mark: Mark,
  { known, undecided }: Record<"known" | "undecided", string[]>,
  flag: string[] | true | undefined,
  asks: boolean,
): Promise<string[] | undefined> {
  if (flag === true) return undecided;
  const unknown = flag?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new FairleadError("usage", `There is no server named \`${unknown}\`.${suggest(unknown, known)}`);
  }
  if (flag || !asks || undecided.length === 0) return [...new Set(flag)];

  stderr.print(["", paragraph(QUESTIONS[mark].why, "", dim)]);
  const marked: string[] = [];
  for (const name of undecided) {
    const answer = await confirm(QUESTIONS[mark].ask(escapeLine(name)));
    if (answer === undefined) return undefined;
    if (answer) marked.push(name);
  }
  return marked;
}
