// Editors render what they are sent as Markdown, so text from a tool or a model's arguments goes in as code.
import { escapeLine, escapeText } from "../../display/escape.ts";

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length), 0);
}

/** A block that nothing in the text can end. */
export function fenced(text: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestTicks(text) + 1));
  return `${fence}${language}\n${escapeText(text).replace(/\n$/, "")}\n${fence}`;
}

/** One line of code, with nothing in it hidden. */
export function code(text: string): string {
  const line = escapeLine(text) || " ";
  const ticks = "`".repeat(longestTicks(line) + 1);
  const padding = ticks.length > 1 ? " " : "";
  return `${ticks}${padding}${line}${padding}${ticks}`;
}

/** A sentence that may quote outside text. It can make no link, image or tag, and keeps its plain spans of code. */
export function prose(text: string): string {
  return escapeLine(text).replace(/(?<!`)`[^`]+`(?!`)|[\\`*_[\]<>~&#]/g, (found) =>
    found.length > 1 ? found : `\\${found}`,
  );
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
