import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ToolError } from "../../core/errors.ts";
import { shorten, suggest } from "../../core/text.ts";
import { proseOf, readSmallFile, whyUnreadable } from "../text-file.ts";
import { codeOf } from "../workspace/paths.ts";
import { matchName } from "./names.ts";

/** A person may write more than the agent may. */
const MAX_BYTES = 256_000;
const EXTENSION = /\.md$/i;

export interface Note {
  name: string;
  file: string;
  text: string;
  bytes: Buffer;
  /** Changes with any byte of the file. */
  version: string;
}

export function versionOf(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 12);
}

/** One agent's notes for one principal. Nothing is cached, so an edit by hand or by another process is seen at once. */
export class Notes {
  readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** The file of each note, by name, sorted. */
  files(): Map<string, string> {
    try {
      const files = readdirSync(this.folder).filter((file) => EXTENSION.test(file) && !file.startsWith("."));
      return new Map(files.toSorted().map((file) => [file.replace(EXTENSION, ""), file]));
    } catch (error) {
      if (codeOf(error) === "ENOENT") return new Map();
      throw new ToolError(`The memory in ${this.folder} cannot be read: ${whyUnreadable(error)}.`);
    }
  }

  /** Nothing, if the file is not there. */
  read(file: string): Note | undefined {
    const name = file.replace(EXTENSION, "");
    try {
      const bytes = readSmallFile(join(this.folder, file), MAX_BYTES);
      return { name, file, bytes, text: proseOf(bytes).trim(), version: versionOf(bytes) };
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw new ToolError(`The note \`${name}\` cannot be read: ${whyUnreadable(error)}.`);
    }
  }

  find(name: string): Note | undefined {
    const files = this.files();
    const file = files.get(matchName([...files.keys()], name) ?? "");
    return file === undefined ? undefined : this.read(file);
  }

  get(name: string): Note {
    const note = this.find(name);
    if (note) return note;
    const message = `There is no note \`${shorten(name, 100)}\`.${suggest(name, this.files().keys())}`;
    throw new ToolError(message, { kind: "input" });
  }
}
