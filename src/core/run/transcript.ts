import type { Attachments, Message, ToolDefinition } from "../model.ts";
import { plural, sliceText } from "../text.ts";

/** About what an image or a page of a document costs, in bytes of text. */
const ATTACHMENT_BYTES = 5000;
const MIN_SHARE = 120;
/** Of a transcript that must be cut, the least that is left to the user's messages and to the last summary among them. */
const USER_SHARE = 0.4;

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
      return [`User${attachedTo(message)}: ${message.text}`];
    case "assistant":
      return [
        ...(message.text.trim() === "" ? [] : [`Assistant: ${message.text}`]),
        ...message.calls.map(({ id, name, arguments: input }) => `Call ${id}: ${name} ${input}`),
      ];
    case "results":
      return message.results.map(
        (result, index) =>
          `${result.isError ? "Error" : "Result"} of ${message.to.calls[index]?.id}${attachedTo(result)}: ${result.text}`,
      );
    case "tools":
      return [];
  }
}

function attachedTo({ images = [], files = [] }: Attachments): string {
  const count = images.length + files.length;
  return count > 0 ? ` (with ${plural(count, "attachment")})` : "";
}

/**
 * Messages as text of at most about so many bytes. The longest entries are cut first, then the middle is left out.
 * Each entry's later lines are indented, so that no result can pass itself off as an entry, or end the transcript.
 */
export function transcript(messages: readonly Message[], bytes: number): string {
  const entries = messages.flatMap((message) =>
    entriesOf(message).map((entry) => {
      const text = entry.replace(/\r\n?|[\n\u2028\u2029]/g, "\n  ");
      return { text, length: Buffer.byteLength(text) + 1, isUser: message.role === "user" };
    }),
  );
  const lengthsOf = (isUser: boolean) => entries.filter((entry) => entry.isUser === isUser).map(({ length }) => length);
  const [said, done] = [lengthsOf(true), lengthsOf(false)];
  const saidBytes = Math.min(sumOf(said), Math.max(bytes * USER_SHARE, bytes - sumOf(done)));
  const [saidShare, doneShare] = [fairShare(said, saidBytes), fairShare(done, bytes - saidBytes)];
  const lines = entries.map(({ text, isUser }) => clip(text, (isUser ? saidShare : doneShare) - 1));
  return `<transcript>\n${clip(lines.join("\n"), bytes)}\n</transcript>`;
}

/** The length to which the longest must be cut for all to fit. */
function fairShare(lengths: number[], bytes: number): number {
  let left = bytes;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const even = Math.floor(left / (lengths.length - index));
    if (length > even) return Math.max(MIN_SHARE, even);
    left -= length;
  }
  return Infinity;
}

function sumOf(lengths: number[]): number {
  return lengths.reduce((sum, length) => sum + length, 0);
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
