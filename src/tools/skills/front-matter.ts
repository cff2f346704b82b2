import { parseDocument } from "yaml";
import { isRecord } from "../../core/json.ts";
import { plural } from "../../core/text.ts";

export interface SkillFile {
  name: string | undefined;
  /** On one line. */
  description: string;
  /** Its author wants it used only when a person names it. */
  onRequest: boolean;
  body: string;
}

const MAX_LENGTH = 32_000;
/** Twice, where a YAML document with its own marker was put between the rules. */
const OPENING = /^([ \t]*-{3,}[ \t]*\n){1,2}/;
const FIELD = /^(["']?)([\w-]+)\1[ \t]*[:：](?!\/\/)(.*)$/s;
const BLOCK_MARK = /^[>|][\d+-]{0,2}(\s+#.*)?$/;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "[": "]", "{": "}" };

/**
 * Reads a SKILL.md as its author meant it. Much front matter is not valid YAML, and valid YAML drops all that follows
 * a ` #`, so each field is read by itself, and only quoted text goes to the parser. Throws a clause that says what is wrong.
 */
export function parseSkill(text: string): SkillFile {
  const { lines, body } = split(text);
  const field = lines.find((line) => line.trim() !== "")?.startsWith("{") ? flowFields(lines) : blockFields(lines);
  const description = field("description");
  if (!description) throw new Error("its front matter has no `description`, which says when to use the skill");
  return {
    name: field("name")?.replace(/ #.*/, "") || undefined,
    description,
    onRequest: /^(true|yes)\b/i.test(field("disable-model-invocation") ?? ""),
    body,
  };
}

function split(whole: string): { lines: string[]; body: string } {
  const text = afterComments(whole);
  const [opening] = OPENING.exec(text) ?? [];
  if (opening === undefined) {
    throw new Error("it does not start with front matter: `name:` and `description:` between two lines of `---`");
  }
  const lines = text.slice(opening.length, opening.length + MAX_LENGTH).split("\n");
  const margin = indentOf(lines.find((line) => line.trim() !== "") ?? "");
  // A rule that is indented further belongs to a value, unless there is no other.
  const rules = lines.filter((line) => /^(-{3,}|\.{3})$/.test(line.trim()));
  const closing = rules.find((line) => indentOf(line) <= margin) ?? rules[0];
  if (closing === undefined) {
    const within = text.length > MAX_LENGTH ? ` within ${plural(MAX_LENGTH, "character")}` : "";
    throw new Error(`its front matter is not closed by a line of \`---\`${within}`);
  }
  const end = lines.indexOf(closing);
  return {
    lines: lines.slice(0, end).map((line) => line.slice(Math.min(margin, indentOf(line)))),
    body: text.slice(opening.length + lines.slice(0, end + 1).join("\n").length).trim(),
  };
}

/** Licence headers and linters' switches are put above the front matter. */
function afterComments(whole: string): string {
  let text = whole.trimStart();
  while (text.startsWith("<!--") && text.includes("-->")) text = text.slice(text.indexOf("-->") + 3).trimStart();
  return text;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

type Fields = (key: string) => string | undefined;

function blockFields(lines: readonly string[]): Fields {
  const fields = new Map<string, string[]>();
  let value: string[] = [];
  for (const line of lines) {
    const [, , key, rest = ""] = FIELD.exec(line) ?? [];
    if (key !== undefined) fields.set(key.toLowerCase(), (value = [rest.trim()]));
    else if (!line.startsWith("#")) value.push(line.trim());
  }
  return (key) => {
    const written = fields.get(key);
    return written && oneLine(scalar(key, written));
  };
}

function scalar(key: string, lines: readonly string[]): string {
  if (BLOCK_MARK.test(lines[0] ?? "")) return lines.slice(1).join(" ");
  const text = lines.join("\n").trim();
  const closer = CLOSERS[text.charAt(0)];
  if (closer === undefined) return /^(~|null)$/.test(text) ? "" : text;
  if (!text.includes(closer, 1)) throw new Error(`its \`${key}\` opens with ${text.charAt(0)} and is never closed`);
  if (!text.startsWith(closer)) return text;
  const parsed = yaml(text);
  if (typeof parsed === "string") return parsed;
  // Quotes within the quotes, or a backslash that starts no escape.
  return text.endsWith(closer) ? text.slice(1, -1) : text;
}

/** Front matter that a program wrote as JSON. */
function flowFields(lines: readonly string[]): Fields {
  const parsed = yaml(lines.join("\n"));
  if (!isRecord(parsed)) throw new Error("its front matter is not valid YAML");
  return (key) => (typeof parsed[key] === "string" ? oneLine(parsed[key]) : undefined);
}

function yaml(text: string): unknown {
  try {
    const document = parseDocument(text, { schema: "failsafe", prettyErrors: false, uniqueKeys: false });
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    return undefined;
  }
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}
