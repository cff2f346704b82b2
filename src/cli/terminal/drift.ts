import type { Json } from "../../core/json.ts";
import { shorten, sliceText } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import type { Change, Drift } from "../../tools/lock/drift.ts";
import { paragraph } from "./layout.ts";
import type { Line } from "./output.ts";
import { green, red, yellow } from "./style.ts";

/** Characters kept on each side of a difference, and the most that are shown of one value. */
const CONTEXT = 30;
const MAX_SHOWN = 600;

export function driftLines({ added, removed, changed }: Drift): Line[] {
  return [
    ...added.map((name) => `${green("added")}    ${escapeLine(name)}`),
    ...removed.map((name) => `${red("removed")}  ${escapeLine(name)}`),
    ...changed.flatMap(({ tool, changes }) => [
      `${yellow("changed")}  ${escapeLine(tool)}`,
      ...changes.flatMap(changeLines),
    ]),
  ];
}

/** Only the stretch that differs, so that a sentence added to a long description is seen. */
function changeLines({ path, before, after }: Change): Line[] {
  const [old, now] = [textOf(before), textOf(after)];
  const shortest = Math.min(old.length, now.length);
  let head = 0;
  while (head < shortest && old[head] === now[head]) head++;
  let tail = 0;
  while (head + tail < shortest && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const excerpt = (text: string) => {
    const [start, end] = [Math.max(0, head - CONTEXT), text.length - tail + CONTEXT];
    const kept = `${start > 0 ? "…" : ""}${sliceText(text, start, end)}${end < text.length ? "…" : ""}`;
    return escapeLine(shorten(kept, MAX_SHOWN));
  };
  return [
    `  ${escapeLine(path)}`,
    before !== undefined && paragraph(excerpt(old), "    - ", red),
    after !== undefined && paragraph(excerpt(now), "    + ", green),
  ];
}

function textOf(value: Json | undefined): string {
  return value === undefined ? "" : JSON.stringify(value);
}
