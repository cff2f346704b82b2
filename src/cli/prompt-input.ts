import { once } from "node:events";
import { createReadStream, fstatSync } from "node:fs";
import { basename } from "node:path";
import type { Readable } from "node:stream";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { FairleadError, messageOf } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import type { Attachment } from "../runtime/inputs/attachments.ts";
import { imageTypeOf } from "../tools/image-type.ts";
import { warn } from "./terminal/warn.ts";

const MAX_BYTES = 4_000_000;
/** How long a shell's pipe may take to send its first byte. */
const PIPE_WAIT_MS = 3000;
/** A socket is what a program that spawns us leaves open, mostly with nothing to send. */
const SOCKET_WAIT_MS = 500;
const READ_PROBLEMS = new Map([
  ["ENOENT", "there is no such file"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "permission is denied"],
]);

export interface Prompt {
  /** Empty if nothing was given. */
  text: string;
  attachments: Attachment[];
}

/** The prompt, with each file and what is piped in. */
export async function composePrompt(prompt: string, files: readonly string[]): Promise<Prompt> {
  const attached: string[] = [];
  const attachments: Attachment[] = [];
  for (const path of files.filter((each) => each !== "-")) {
    const data = await readBytes(path, createReadStream(path));
    const mediaType = data.toString("latin1", 0, 5) === "%PDF-" ? "application/pdf" : imageTypeOf(data);
    if (mediaType) attachments.push({ mediaType, data, name: basename(path) });
    attached.push(tagged("file", mediaType ? "(attached)" : textOf(path, data), ` path=${JSON.stringify(path)}`));
  }
  const hasPrompt = prompt.trim() !== "";
  const piped = await readPiped({ mustWait: files.includes("-") || (!hasPrompt && files.length === 0) });
  const parts = hasPrompt ? [prompt, ...attached, piped.trim() && tagged("stdin", piped)] : [piped, ...attached];
  return { text: parts.filter((part) => part.trim() !== "").join("\n\n"), attachments };
}

/** A text file, or with `-` standard input. */
export async function readFileOrStdin(path: string): Promise<string> {
  return path === "-" ? readPiped({ mustWait: true }) : textOf(path, await readBytes(path, createReadStream(path)));
}

function tagged(tag: string, text: string, attributes = ""): string {
  return `<${tag}${attributes}>\n${text}${text.endsWith("\n") ? "" : "\n"}</${tag}>`;
}

async function readPiped({ mustWait }: { mustWait: boolean }): Promise<string> {
  const { stdin } = process;
  if (stdin.isTTY) return "";
  const kind = fstatSync(0);
  if (!mustWait && (kind.isFIFO() || kind.isSocket())) {
    const silence = sleep(kind.isFIFO() ? PIPE_WAIT_MS : SOCKET_WAIT_MS).then(() => nextTurn("silent"));
    if ((await Promise.race([once(stdin, "readable"), silence])) === "silent") {
      warn("Standard input is open but has sent nothing, so it is left out. `--file -` waits for it.");
      return "";
    }
  }
  return textOf("Standard input", await readBytes("Standard input", stdin));
}

async function readBytes(name: string, stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_BYTES) break;
    }
  } catch (error) {
    const problem = (isRecord(error) && READ_PROBLEMS.get(String(error.code))) || messageOf(error);
    throw new FairleadError("usage", `${name} could not be read: ${problem}.`);
  }
  if (size > MAX_BYTES) {
    throw new FairleadError("usage", `${name} is over the limit of 4 MB. Give a part of it, or a tool that reads it.`);
  }
  return Buffer.concat(chunks);
}

function textOf(name: string, bytes: Buffer): string {
  const text = decode(bytes);
  if (text !== undefined && !text.includes("\0")) return text;
  throw new FairleadError("usage", `${name} is binary, or text in an encoding other than UTF-8 or UTF-16.`);
}

function decode(bytes: Buffer): string | undefined {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Without a mark, UTF-16 is believed only where it starts with ASCII text: many a binary format has a zero up front. */
function encodingOf(bytes: Buffer): string {
  const start = bytes.toString("latin1", 0, 8);
  const shape = start.replace(/[\t\n\r -~]/g, "a").replaceAll("\0", "0");
  if (start.startsWith("\xff\xfe") || /^(a0)+$/.test(shape)) return "utf-16le";
  return start.startsWith("\xfe\xff") || /^(0a)+$/.test(shape) ? "utf-16be" : "utf-8";
}
