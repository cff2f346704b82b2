import type { Documents } from "../../core/shared.ts";
import { type Note, noteOf, Notes, type Swap, versionOf } from "./notes.ts";

/** Notes as a cluster's documents. `scope` is what their folder would be, as in `desk/_local`. */
export class StoredNotes extends Notes {
  readonly #documents: Documents;
  readonly #prefix: string;

  constructor(documents: Documents, scope: string) {
    super();
    this.#documents = documents;
    this.#prefix = `memory/${scope}/`;
  }

  async read(file: string): Promise<Note | undefined> {
    const content = await this.#documents.get(this.#prefix + file);
    return content === undefined ? undefined : noteOf(file, Buffer.from(content));
  }

  async readAll(): Promise<{ all: Note[]; problems: string[] }> {
    const contents = await this.#documents.under(this.#prefix);
    return { all: [...contents].map(([file, content]) => noteOf(file, Buffer.from(content))), problems: [] };
  }

  async swap({ file, from, to }: Swap, signal?: AbortSignal): Promise<boolean> {
    const content = await this.#documents.get(this.#prefix + file);
    if ((content === undefined ? null : versionOf(content)) !== from) return false;
    signal?.throwIfAborted();
    return this.#documents.swap(this.#prefix + file, content, to ?? undefined);
  }

  protected entries(): Promise<string[]> {
    return this.#documents.names(this.#prefix);
  }
}
