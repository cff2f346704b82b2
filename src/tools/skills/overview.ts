import { plural, shorten } from "../../core/text.ts";
import type { Skill } from "./discover.ts";

/** In characters, for the whole list: about 3,000 tokens. */
const BUDGET = 12_000;
/** The lengths that descriptions are cut to, until the list fits. */
const LENGTHS = [Infinity, 600, 400, 250, 150, 100, 0];

const INTRODUCTION =
  "Skills are instructions for particular tasks. When a task matches one, call use_skill with its name before you start.";

export function lineOf({ name, description }: Skill, length = Infinity): string {
  return length === 0 ? `- ${name}` : `- ${name}: ${shorten(description, length)}`;
}

/** What the instructions say of the skills. `isPartial` if any of it had to be cut, so that a search is needed. */
export function overview(skills: readonly Skill[]): { text: string; isPartial: boolean } {
  if (skills.length === 0) return { text: "", isPartial: false };
  const search = `There are ${plural(skills.length, "skill")}, too many to describe in full. Call search_skills to find one for a task.`;
  for (const length of LENGTHS) {
    const lines = skills.map((skill) => lineOf(skill, length)).join("\n");
    if (lines.length > BUDGET) continue;
    const isPartial = length !== Infinity;
    return { text: `${INTRODUCTION}${isPartial ? ` ${search}` : ""}\n${lines}`, isPartial };
  }
  return { text: `${INTRODUCTION} ${search}`, isPartial: true };
}
