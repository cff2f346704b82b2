import { diffArrays } from "diff";
import { ToolError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import type { EDIT, InputOf } from "./schemas.ts";

const BOM = "\xEF\xBB\xBF";
const MAX_DIFF_STEPS = 2000;

/** Edits work on one character for each byte, so that bytes which are not valid UTF-8 pass through. */
const asBytes = (text: string) => Buffer.from(text).toString("latin1");
const unify = (text: string) => text.replaceAll("\r\n", "\n");
const linesOf = (text: string) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
const refuse = (message: string) => new ToolError(message, { kind: "input" });

/** Every byte that the edit does not name stays as it is. */
export function applyEdit(bytes: Buffer, edit: InputOf<typeof EDIT>): Buffer {
  const { oldText, afterLine, newText } = edit;
  const text = bytes.toString("latin1");
  if (oldText && afterLine === undefined) return Buffer.from(replace(text, oldText, edit), "latin1");
  if (!oldText && afterLine !== undefined) return Buffer.from(insert(text, afterLine, asBytes(newText)), "latin1");
  throw refuse("Give either `oldText`, to replace it, or `afterLine`, to insert there.");
}

function replace(text: string, oldText: string, { path, newText, replaceAll }: InputOf<typeof EDIT>): string {
  const [wanted, replacement] = [asBytes(oldText), asBytes(newText)];
  // A model is not shown line endings. One that spells them out means them.
  const isLiteral = wanted.includes("\r") && text.includes(wanted);
  const [haystack, needle] = isLiteral ? [text, wanted] : [unify(text), unify(wanted)];
  const starts: number[] = [];
  const step = replaceAll ? needle.length : 1;
  for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + step)) starts.push(at);
  if (starts.length === 0) throw refuse(`\`oldText\` is not in ${path}. ${hint(haystack, needle, oldText)}`);
  if (starts.length > 1 && !replaceAll) {
    const lines = starts.slice(0, 5).map((start) => haystack.slice(0, start).split("\n").length);
    throw refuse(
      `\`oldText\` occurs ${starts.length} times in ${path}, first at lines ${lines.join(", ")}. Add the text around the one that you mean, or set \`replaceAll\`.`,
    );
  }

  let [seen, offset] = [0, 0];
  /** The place in `text` of a place in `haystack`. Places must be asked for in order. */
  const advance = (to: number) => {
    for (; seen < to; seen++) offset += !isLiteral && text.startsWith("\r\n", offset) ? 2 : 1;
    return offset;
  };
  let result = "";
  for (const start of starts) {
    result += text.slice(offset, advance(start));
    const from = offset;
    const old = text.slice(from, advance(start + needle.length));
    const isVerbatim = isLiteral || !replacement.includes("\n");
    result += isVerbatim ? replacement : withEndingsOf(old, replacement, endingAt(text, from));
  }
  return result + text.slice(offset);
}

/** A line that stays keeps its own ending, and a new one takes that of the line that it replaces or follows. */
function withEndingsOf(old: string, replacement: string, nearby: string): string {
  const [before, after] = [linesOf(old), linesOf(replacement)];
  const parts = diffArrays(before.map(unify), after.map(unify), { maxEditLength: MAX_DIFF_STEPS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  let [result, ending] = ["", nearby];
  let replaced: string[] = [];
  for (const { added, removed, count } of parts) {
    const lines = (added ? after : before).splice(0, count);
    if (!added && !removed) after.splice(0, count);
    for (const [index, line] of removed ? [] : lines.entries()) {
      ending = /\r?\n$/.exec((added ? replaced[index] : line) ?? "")?.[0] ?? ending;
      result += added ? line.replace(/(?<!\r)\n/, ending) : line;
    }
    replaced = removed ? lines : [];
  }
  return result;
}

/** The ending of the line at an offset, or of the last line that has one. */
function endingAt(text: string, offset: number): string {
  const next = text.indexOf("\n", offset);
  return text[(next < 0 ? text.lastIndexOf("\n") : next) - 1] === "\r" ? "\r\n" : "\n";
}

function insert(text: string, afterLine: number, addition: string): string {
  const mark = text.startsWith(BOM) ? BOM : "";
  const lines = linesOf(text.slice(mark.length));
  if (afterLine > lines.length) throw refuse(`The file has only ${plural(lines.length, "line")}. Lower \`afterLine\`.`);
  const head = mark + lines.slice(0, afterLine).join("");
  const ending = endingAt(text, head.length - 1);
  const body = addition.replace(/\r?\n/g, ending);
  if (afterLine > 0 && !head.endsWith("\n")) return head + ending + body;
  return head + body + (body.endsWith("\n") ? "" : ending) + text.slice(head.length);
}

function hint(text: string, wanted: string, oldText: string): string {
  if (oldText.includes("\uFFFD"))
    return "It holds \uFFFD, which stands for bytes that are not UTF-8. Edit around them.";
  const squeeze = (each: string) => each.replace(/[ \t\n]+/g, "");
  const first = wanted.trim().split("\n")[0]?.trim() ?? "";
  const line = text.split("\n").findIndex((each) => squeeze(each).includes(squeeze(first))) + 1;
  if (line === 0) return "Read the file again, and copy the text exactly, without line numbers.";
  return squeeze(text).includes(squeeze(wanted))
    ? `It differs only in white space from the text near line ${line}. Copy that exactly.`
    : `Its first line is at line ${line}, but what follows differs. Read the file again from there.`;
}
