import { locateStore } from "../../config/places.ts";
import { FairleadError } from "../../core/errors.ts";
import { sourcesOf } from "../../core/labels.ts";
import { plural } from "../../core/text.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { realOf } from "../../sandbox/paths.ts";
import { withShared } from "../../stores/with-shared.ts";
import { type Entry, Ledger } from "../../tools/provenance/ledger.ts";
import { type NoteLabel, StoredLabels } from "../../tools/provenance/stored-labels.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { shortPath } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim, MARKS } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";

interface Labelled {
  path: string;
  /** An ISO 8601 time. A command ran here, and the labels are on whatever has changed since. */
  since?: string;
  private: string[];
  untrusted: string[];
}

/** What the path of a note in a Postgres store starts with. */
const STORED = "memory:";

export async function listLabels(options: GlobalOptions): Promise<number> {
  const labelled = byPlace(
    await withLedgers(options, async (ledger, stored) => [...ledger.all(), ...asEntries(await stored?.list())]),
  );
  printResult(options, labelled, () =>
    labelled.length === 0 ? ["No file or note has a label."] : labelled.flatMap(linesOf),
  );
  return EXIT.done;
}

export async function clearLabels(options: GlobalOptions & { all?: boolean }, given: string[]): Promise<number> {
  if (given.length > 0 === Boolean(options.all))
    throw new FairleadError("usage", "Name the paths to clear, or pass --all, and not both.");
  const paths = given.filter((path) => !path.startsWith(STORED)).map(realOf);
  const isNamed = (note: string) =>
    given.some((path) => path === STORED || `${STORED}${note}/`.startsWith(path.replace(/\/?$/, "/")));
  return withLedgers(options, async (ledger, stored) => {
    const files = ledger.all().filter((entry) => options.all || paths.some((path) => isWithin(path, entry.path)));
    const notes = ((await stored?.list()) ?? []).filter(({ path }) => options.all || isNamed(path));
    ledger.remove(files);
    await stored?.remove(notes);
    const places = byPlace([...files, ...asEntries(notes)]);
    printResult(options, places, () => [paragraph(`Cleared ${plural(places.length, "path")}.`, `${MARKS.ok} `)]);
    const above = ledger.all().filter((entry) => paths.some((path) => isWithin(entry.path, path)));
    for (const folder of new Set(above.map(({ path }) => nameOf(path))))
      warn(`The folder ${folder} has labels of its own, which still hold for what is in it. Clear it to lift them.`);
    return EXIT.done;
  });
}

/** This machine's ledger, and that of the notes in a Postgres store. */
async function withLedgers<T>(
  { config: file }: GlobalOptions,
  work: (ledger: Ledger, stored: StoredLabels | undefined) => Promise<T>,
): Promise<T> {
  const { stateDir, store } = await locateStore({ cwd: process.cwd(), file });
  return withShared(store, (shared) => work(new Ledger(stateDir), shared && new StoredLabels(shared.documents)));
}

function asEntries(notes: NoteLabel[] = []): Entry[] {
  return notes.map((note) => ({ ...note, area: "memory", path: STORED + note.path, since: undefined }));
}

function byPlace(entries: Entry[]): Labelled[] {
  const groups = Map.groupBy(entries, ({ path, since }) => `${since === undefined} ${path}`);
  return [...groups.values()].flatMap((group) => {
    const [first] = group.toSorted((a, b) => (a.since ?? 0) - (b.since ?? 0));
    if (!first) return [];
    return {
      path: first.path,
      ...(first.since !== undefined && { since: new Date(first.since).toISOString() }),
      private: sourcesOf(group, "private"),
      untrusted: sourcesOf(group, "untrusted"),
    };
  });
}

function linesOf({ path, since, ...sources }: Labelled): Line[] {
  return [
    paragraph(nameOf(path) + (since ? ` (all that has changed in it since ${since})` : "")),
    ...Object.entries(sources).map(
      ([kind, from]) => from.length > 0 && paragraph(`${kind}: ${from.join(", ")}`, "  ", dim),
    ),
  ];
}

function nameOf(path: string): string {
  if (path.startsWith(STORED)) return path;
  return path === process.cwd() ? "." : shortPath(path);
}
