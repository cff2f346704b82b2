import { createTwoFilesPatch, diffArrays } from "diff";
import { isBinary, textOf } from "./encoding.ts";

const MAX_DIFF_STEPS = 2000;

/** A unified diff for a person to read. A side that is absent is a file that does not exist. */
export function unifiedDiff(name: string, before: Buffer | undefined, after: Buffer | undefined): string {
  const [from, to] = [before ? `a/${name}` : "/dev/null", after ? `b/${name}` : "/dev/null"];
  if ([before, after].some((bytes) => bytes && isBinary(bytes))) return `Binary files ${from} and ${to} differ\n`;
  const [old, next] = [before ? textOf(before) : "", after ? textOf(after) : ""];
  const patch = createTwoFilesPatch(from, to, old, next, undefined, undefined, {
    context: 3,
    maxEditLength: MAX_DIFF_STEPS,
  });
  if (patch !== undefined) return patch.slice(patch.indexOf("--- "));
  const [removed = [], added = []] = [old, next].map((text) => (text ? text.replace(/\n$/, "").split("\n") : []));
  const [oldRange, newRange] = [removed, added].map(({ length }) => `${Math.min(1, length)},${length}`);
  const lines = [...removed.map((line) => `-${line}\n`), ...added.map((line) => `+${line}\n`)];
  return `--- ${from}\n+++ ${to}\n@@ -${oldRange} +${newRange} @@\n${lines.join("")}`;
}

/** The lines of `after` that are new, numbered from 1. */
export function addedLines(before: string, after: string): { number: number; text: string }[] {
  const lines = after.split(/\r?\n/);
  const parts = diffArrays(before.split(/\r?\n/), lines, { maxEditLength: MAX_DIFF_STEPS }) ?? [
    { added: true, removed: false, value: lines },
  ];
  return parts
    .flatMap(({ added, removed, value }) => (removed ? [] : value.map((text) => ({ added, text }))))
    .flatMap(({ added, text }, index) => (added ? [{ number: index + 1, text }] : []));
}
