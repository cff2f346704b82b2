import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { ToolError } from "../../core/errors.ts";
import { shorten, suggest } from "../../core/text.ts";
import { proseOf } from "../text-file.ts";
import { matchName } from "./names.ts";

const EXTENSION = /\.md$/i;

export interface Note {
  name: string;
  file: string;
  text: string;
  bytes: Buffer;
  /** Changes with any byte of the file. */
  version: string;
}

/** `from` is a version, and `to` is content. `null` is no note. */
export interface Swap {
  file: string;
  from: string | null;
  to: string | null;
}

export function versionOf(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

export function nameOf(file: string): string {
  return file.replace(EXTENSION, "");
}

export function noteOf(file: string, bytes: Buffer): Note {
  return { name: nameOf(file), file, bytes, text: proseOf(bytes).trim(), version: versionOf(bytes) };
}

/** The very bytes, if they are UTF-8. */
export function contentOf({ bytes, text }: Note): string {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : `${text}\n`;
}

/** One agent's notes for one principal. Nothing is cached, so an edit by hand or by another process is seen at once. */
export abstract class Notes {
  /** Nothing, if the note is not there. */
  abstract read(file: string): Promise<Note | undefined>;
  /** Every note that can be read, and why each other cannot. */
  abstract readAll(): Promise<{ all: Note[]; problems: string[] }>;
  /** Replaces a note in one step, if it still has the version `from`, and says whether it did. */
  abstract swap(change: Swap, signal: AbortSignal): Promise<boolean>;
  protected abstract entries(): Promise<string[]>;

  /** The file of each note, by name, sorted. */
  async files(): Promise<Map<string, string>> {
    const files = (await this.entries()).filter((file) => EXTENSION.test(file) && !file.startsWith("."));
    return new Map(files.toSorted().map((file) => [nameOf(file), file]));
  }

  async find(name: string): Promise<Note | undefined> {
    const files = await this.files();
    const file = files.get(matchName([...files.keys()], name) ?? "");
    return file === undefined ? undefined : this.read(file);
  }

  async get(name: string): Promise<Note> {
    const note = await this.find(name);
    if (note) return note;
    const message = `There is no note \`${shorten(name, 100)}\`.${suggest(name, (await this.files()).keys())}`;
    throw new ToolError(message, { kind: "input" });
  }
}
