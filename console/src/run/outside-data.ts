import { type Labels, sourcesOf } from "../../../src/core/labels.ts";
import { showJson } from "../../../src/display/escape.ts";

export interface OutsideData {
  text: string;
  sources: string[];
}

const CLOSING = /\n<\/untrusted-data id="(\w{12})">$/;

/** Sets apart the delimited data that ends a message. Delimiters that someone merely typed come with no label, and stay. */
export function splitMessage(text: string, labels: Labels = []): { text: string; outside?: OutsideData } {
  const sources = sourcesOf(labels, "untrusted");
  const closing = sources.length > 0 && CLOSING.exec(text);
  if (!closing) return { text };
  const opening = `<untrusted-data id="${closing[1]}">\n`;
  const start = text.indexOf(opening);
  if (start < 0) return { text };
  const data = text.slice(start + opening.length, closing.index);
  return { text: text.slice(0, start).trimEnd(), outside: { text: data, sources } };
}

/** Indents JSON. What is not JSON, as when it was cut, or would be changed by parsing, is left as it is. */
export function indentJson(data: string): string {
  try {
    const value: unknown = JSON.parse(data);
    return JSON.stringify(value) === data ? showJson(value, 2) : data;
  } catch {
    return data;
  }
}
