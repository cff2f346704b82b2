import { isRecord } from "../../core/json.ts";
import { plural, shorten, sliceText } from "../../core/text.ts";
import { MASK, squeeze } from "./credentials.ts";

/** One line of a snapshot. Lines are in document order, and what is under a line comes straight after it. */
export interface Line {
  parent: Line | undefined;
  depth: number;
  role: string;
  name: string;
  /** Its own text, or a field's value. */
  content: string;
  ref: string | undefined;
  isInteractive: boolean;
  text: string;
  /** Present if `content` was cut short. `head` is the text before the content. */
  uncut?: { head: string; content: string };
}

export interface Reading {
  /** Our ref for Playwright's. `identity` tells apart the elements that Playwright gives the same one. */
  refFor(theirs: string, identity: string): string;
  /** The values of password fields. */
  hidden: readonly string[];
  scrub(text: string): string;
  /** How the value of a field for a date or a time is written. */
  formatOf?(ref: string): string | undefined;
}

const FIELD_ROLES = /^(textbox|searchbox|combobox|spinbutton|slider)$/;
const CONTROL_ROLES = /^(button|link|checkbox|radio|switch|tab|option|listbox|treeitem|menuitem.*)$/;
const STATES = ["checked", "disabled", "expanded", "invalid", "level", "pressed", "required", "selected"];
const MAX_TEXT_LENGTH = 500;
const PIECE_LENGTH = 10_000;
const MAX_INDENT = 20;

/** Flattens what Playwright's `ariaSnapshotJSON` gives. */
export function linesOf(nodes: unknown, reading: Reading): Line[] {
  const lines: Line[] = [];
  const hidden = new Set(reading.hidden.map(squeeze).filter(Boolean));
  // An element's name may be made of the values of the fields in it.
  const hiddenIn = (node: unknown): string[] => {
    if (hidden.size === 0 || !isRecord(node)) return [];
    const isHidden = FIELD_ROLES.test(String(node.role)) && hidden.has(textOf(node.text));
    return isHidden ? [textOf(node.text)] : listOf(node.children).flatMap(hiddenIn);
  };

  function visit(given: unknown, parent: Line | undefined, document: string): void {
    const node = isRecord(given) ? given : { role: "text", text: given };
    const role = textOf(node.role);
    const secrets = hiddenIn(node);
    const mask = (value: unknown) =>
      reading.scrub(secrets.reduce((text, secret) => text.replaceAll(secret, MASK), textOf(value)));
    const clean = (value: unknown) => shorten(mask(value), MAX_TEXT_LENGTH);
    const name = FIELD_ROLES.test(role) ? shorten(reading.scrub(textOf(node.name)), MAX_TEXT_LENGTH) : clean(node.name);
    const whole = mask(node.text);
    const content = shorten(whole, MAX_TEXT_LENGTH);
    const ref = typeof node.ref === "string" ? reading.refFor(node.ref, `${document} ${role} ${name}`) : undefined;
    const isClickable = node.cursor === "pointer";
    const isControl = FIELD_ROLES.test(role) || CONTROL_ROLES.test(role);
    const format = ref && reading.formatOf?.(ref);
    const parts = [
      role,
      name && JSON.stringify(name),
      ...STATES.map((key) => node[key] && (node[key] === true ? `[${key}]` : `[${key}=${JSON.stringify(node[key])}]`)),
      ref && `[ref=${ref}]`,
      format && `[format=${format}]`,
      isClickable && !isControl && "[clickable]",
      node.url && `[url=${shorten(clean(node.url), 150)}]`,
      node.placeholder && `[placeholder=${JSON.stringify(clean(node.placeholder))}]`,
    ];
    const head = `- ${parts.filter((part) => typeof part === "string" && part !== "").join(" ")}`;
    const uncut = content === whole ? undefined : { head, content: whole };
    const advice = uncut
      ? ` [${whole.length} characters. browser_snapshot with ${ref ? "its" : "its parent's"} ref gives all.]`
      : "";
    const text = `${head}${content && `: ${content}`}${advice}`;
    const depth = parent ? parent.depth + 1 : 0;
    const line = { parent, depth, role, name, content, ref, isInteractive: isControl || isClickable, text, uncut };
    lines.push(line);
    for (const child of listOf(node.children)) visit(child, line, textOf(node.baseURI) || document);
  }

  for (const node of listOf(nodes)) visit(node, undefined, "");
  return lines;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown) => (typeof value === "string" ? squeeze(value) : "");

/** The line and all that is under it. */
export function subtree(lines: readonly Line[], top: Line): Line[] {
  const start = lines.indexOf(top);
  const end = lines.findIndex((line, index) => index > start && line.depth <= top.depth);
  return lines.slice(start, end < 0 ? undefined : end);
}

/** The line with all of its content, on as many lines as that takes. */
export function inFull(line: Line): Line[] {
  if (!line.uncut) return [line];
  const { head, content } = line.uncut;
  return Array.from({ length: Math.ceil(content.length / PIECE_LENGTH) }, (_, at) => {
    const piece = sliceText(content, at * PIECE_LENGTH, (at + 1) * PIECE_LENGTH);
    return { ...line, text: `${at === 0 ? head : "- continued"}: ${piece}` };
  });
}

function itemOf(line: Line | undefined): Line | undefined {
  return !line || /^(row|listitem|article)$/.test(line.role) ? line : itemOf(line.parent);
}

/** What the row or list item around an element says, apart from its fields and clocks. */
export function itemText(lines: readonly Line[], ref: string): string | undefined {
  const own = lines.find((line) => line.ref === ref);
  const item = itemOf(own);
  // Clickable text is listed apart, and quotes its row.
  if (!item) return own?.role === "generic" ? own.content : undefined;
  const all = subtree(lines, item);
  const parents = new Set(all.map(({ parent }) => parent));
  return all
    .filter((line) => !parents.has(line) && !FIELD_ROLES.test(line.role) && !/^(timer?|option)$/.test(line.role))
    .map(({ name, content }) => content || name)
    .join(" ");
}

/** These lines and those that they are under, in order. */
export function withAncestors(lines: readonly Line[], wanted: Iterable<Line>): Line[] {
  const kept = new Set<Line>();
  for (const start of wanted) {
    for (let line: Line | undefined = start; line && !kept.has(line); line = line.parent) kept.add(line);
  }
  return lines.filter((line) => kept.has(line));
}

const MAX_AROUND = 30;

/** The lines that have every word, or failing that any. Each comes with its row, whose buttons are what is wanted next. */
export function search(lines: readonly Line[], query: string): Line[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const texts = lines.map(({ text, uncut }) =>
    (uncut ? `${uncut.head}: ${uncut.content}` : text).toLowerCase().replace(/ \[ref=\w+\]/, ""),
  );
  const having = (how: "every" | "some") => lines.filter((_, at) => words[how]((word) => texts[at]?.includes(word)));
  const exact = having("every");
  const tops = new Set<Line>();
  const found = new Set(exact.length > 0 ? exact : having("some"));
  for (const line of found) tops.add(line).add(itemOf(line) ?? line);
  lines.forEach((top, at) => {
    if (!tops.has(top)) return;
    const following = lines.slice(at + 1, at + 1 + MAX_AROUND);
    const end = following.findIndex(({ depth }) => depth <= top.depth);
    for (const line of end < 0 ? following : following.slice(0, end)) found.add(line);
  });
  return withAncestors(lines, found);
}

/** As many lines from `offset` as fit, and at least one. `more` says how to go on from a line. */
export function render(
  lines: readonly Line[],
  { offset = 0, maxLength, more }: { offset?: number; maxLength: number; more?: string },
): string {
  const shown: string[] = [];
  let length = 0;
  for (const { depth, text } of lines.slice(offset)) {
    const indented = "  ".repeat(Math.min(depth, MAX_INDENT)) + text;
    length += indented.length + 1;
    if (length > maxLength && shown.length > 0) break;
    shown.push(indented);
  }
  const next = offset + shown.length;
  const advice = more ?? `Use browser_snapshot with offset ${next}, or with a query.`;
  if (next < lines.length) shown.push(`[${plural(lines.length - next, "more line")}. ${advice}]`);
  return shown.join("\n");
}
