import type { Message, ToolDefinition } from "../model.ts";
import { plural, sliceText } from "../text.ts";

/** About what an image or a page of a document costs, in bytes of text. */
const ATTACHMENT_BYTES = 5000;
const MIN_SHARE = 120;

const sizes = new WeakMap<object, number>();

/** The bytes of what a model reads in a message or a list of tools. Opaque fields are left out. */
export function bytesOf(part: Message | readonly ToolDefinition[]): number {
  let size = sizes.get(part);
  if (size === undefined) sizes.set(part, (size = "role" in part ? measure(part) : measureTools(part)));
  return size;
}

function measureTools(tools: readonly ToolDefinition[]): number {
  return Buffer.byteLength(JSON.stringify(tools));
}

function measure(message: Message): number {
  const parts = message.role === "results" ? message.results : message.role === "user" ? [message] : [];
  const attached = parts.reduce((sum, { images = [], files = [] }) => sum + images.length + files.length, 0);
  return entriesOf(message).reduce((sum, entry) => sum + Buffer.byteLength(entry) + 16, attached * ATTACHMENT_BYTES);
}

export function totalBytes(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + bytesOf(message), 0);
}

function entriesOf(message: Message): string[] {
  switch (message.role) {
    case "user":
      return [`User: ${message.text}`];
    case "assistant":
      return [
        ...(message.text.trim() === "" ? [] : [`Assistant: ${message.text}`]),
        ...message.calls.map(({ id, name, arguments: input }) => `Call ${id}: ${name} ${input}`),
      ];
    case "results":
      return message.results.map(
        ({ text, isError }, index) => `${isError ? "Error" : "Result"} of ${message.to.calls[index]?.id}: ${text}`,
      );
    case "tools":
      return [];
  }
}

/**
 * Messages as text of at most about so many bytes. The longest entries are cut first, then the middle is left out.
 * Each entry's later lines are indented, so that no result can pass itself off as an entry, or end the transcript.
 */
export function transcript(messages: readonly Message[], bytes: number): string {
  const entries = messages.flatMap(entriesOf).map((entry) => entry.replace(/\r\n?|[\n\u2028\u2029]/g, "\n  "));
  const lengths = entries.map((entry) => Buffer.byteLength(entry) + 1).toSorted((a, b) => a - b);
  let [left, share] = [bytes, Infinity];
  for (const [index, length] of lengths.entries()) {
    const even = Math.floor(left / (lengths.length - index));
    if (length > even) {
      share = Math.max(MIN_SHARE, even);
      break;
    }
    left -= length;
  }
  const text = clip(entries.map((entry) => clip(entry, share - 1)).join("\n"), bytes);
  return `<transcript>\n${text}\n</transcript>`;
}

/** The start and the end of a text, in at most about so many bytes. */
export function clip(text: string, bytes: number): string {
  const size = Buffer.byteLength(text);
  if (size <= bytes) return text;
  const length = Math.floor((Math.max(0, bytes - 40) * text.length) / size);
  const head = sliceText(text, 0, Math.floor(length * 0.6));
  const tail = sliceText(text, text.length - Math.floor(length * 0.4), text.length);
  return `${head} [${plural(text.length - head.length - tail.length, "character")} left out] ${tail}`;
}
