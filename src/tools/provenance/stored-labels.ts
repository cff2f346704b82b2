import { type Label, type Labels, mix, NO_LABELS } from "../../core/labels.ts";
import { type Documents, rewrite } from "../../core/shared.ts";

const PREFIX = "memory-labels/";

/** `path` is the note's scope and file, as in `desk/_local/tea.md`. */
export type NoteLabel = Label & { path: string };

/** The ledger of the notes that a cluster's store holds. */
export class StoredLabels {
  readonly #documents: Documents;

  constructor(documents: Documents) {
    this.#documents = documents;
  }

  /** Durable once it resolves. */
  async add(path: string, labels: Labels): Promise<void> {
    if (labels.length === 0) return;
    const bare = labels.map(({ kind, source }) => ({ kind, source }));
    await this.#change(path, (held) => mix(held, bare));
  }

  /** Those of one scope's notes, or of all. */
  async list(scope?: string): Promise<NoteLabel[]> {
    const folder = scope === undefined ? "" : `${scope}/`;
    const texts = await this.#documents.under(PREFIX + folder);
    return [...texts].flatMap(([name, text]) => labelsIn(text).map((label) => ({ ...label, path: folder + name })));
  }

  async remove(entries: readonly NoteLabel[]): Promise<void> {
    for (const { path, kind, source } of entries)
      await this.#change(path, (held) => held.filter((each) => each.kind !== kind || each.source !== source));
  }

  #change(path: string, change: (held: Labels) => Labels): Promise<void> {
    return rewrite(this.#documents, PREFIX + path, (text) => {
      const labels = change(labelsIn(text));
      return labels.length > 0 ? JSON.stringify(labels) : undefined;
    });
  }
}

function labelsIn(text: string | undefined): Labels {
  return text === undefined ? NO_LABELS : JSON.parse(text);
}
