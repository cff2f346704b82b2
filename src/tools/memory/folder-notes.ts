import { readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf, ToolError } from "../../core/errors.ts";
import { readSmallFile, whyUnreadable } from "../text-file.ts";
import { nameOf, type Note, noteOf, Notes, type Swap } from "./notes.ts";

/** A person may write more than the agent may. */
const MAX_BYTES = 256_000;

/** Notes as the Markdown files of one folder. */
export class FolderNotes extends Notes {
  readonly #folder: string;

  constructor(folder: string) {
    super();
    this.#folder = folder;
  }

  async read(file: string): Promise<Note | undefined> {
    return this.#read(file);
  }

  async readAll(): Promise<{ all: Note[]; problems: string[] }> {
    const problems: string[] = [];
    const all = [...(await this.files()).values()].flatMap((file) => {
      try {
        return this.#read(file) ?? [];
      } catch (error) {
        problems.push(messageOf(error));
        return [];
      }
    });
    return { all, problems };
  }

  async swap({ file, from, to }: Swap, signal: AbortSignal): Promise<boolean> {
    const { swapFile } = await import("./swap.ts");
    const isUnchanged = () => (this.#read(file)?.version ?? null) === from;
    return swapFile(this.#folder, { file, to, isUnchanged }, signal);
  }

  protected async entries(): Promise<string[]> {
    try {
      return readdirSync(this.#folder);
    } catch (error) {
      if (codeOf(error) === "ENOENT") return [];
      throw new ToolError(`The memory in ${this.#folder} cannot be read: ${whyUnreadable(error)}.`);
    }
  }

  #read(file: string): Note | undefined {
    try {
      return noteOf(file, readSmallFile(join(this.#folder, file), MAX_BYTES));
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw new ToolError(`The note \`${nameOf(file)}\` cannot be read: ${whyUnreadable(error)}.`);
    }
  }
}
