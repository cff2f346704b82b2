import type { Fact } from "../../core/journal/facts.ts";
import { plural } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import { paragraph } from "./layout.ts";
import type { Line } from "./output.ts";
import { dim, MARKS } from "./style.ts";

/** What a tool put on record, where that is of use to a reader. */
export function factLines(fact: Fact, indent: string): Line[] {
  const note = (text: string, mark = dim("·")) => [paragraph(text, `${indent}${mark} `)];
  switch (fact.type) {
    case "egress":
      return fact.allowed
        ? note(`Connected to ${fact.host}:${fact.port}`)
        : note(fact.reason ?? `Refused ${fact.host}:${fact.port}`, MARKS.warning);
    case "artifact":
      return note(`Made ${escapeLine(fact.path)} (${plural(fact.bytes, "byte")})`);
    case "worktree":
      return note(`Works in ${fact.path}, from ${fact.base.slice(0, 12)}`);
    case "evidence":
      return note(`\`${fact.command}\` ${fact.passed ? "passed" : "failed"} on tree ${fact.tree.slice(0, 12)}`);
    case "leftover":
      return note(fact.reason, MARKS.warning);
    case "checkpoint":
    case "labels":
    case "screenshot":
    case "covers":
    case "found":
    case "state":
      return [];
  }
}
