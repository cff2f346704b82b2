import { locateStore } from "../../config/places.ts";
import { FairleadError } from "../../core/errors.ts";
import { sourcesOf } from "../../core/labels.ts";
import { plural } from "../../core/text.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { type Entry, Ledger } from "../../tools/provenance/ledger.ts";
import { realOf } from "../../tools/workspace/paths.ts";
import { EXIT } from "../exit-codes.ts";
import { warn } from "../open.ts";
import type { GlobalOptions } from "../options.ts";
import { shortPath } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim, MARKS } from "../terminal/style.ts";

interface Labelled {
  path: string;
  /** An ISO 8601 time. A command ran here, and the labels are on whatever has changed since. */
  since?: string;
  private: string[];
  untrusted: string[];
}

export async function listLabels(options: GlobalOptions): Promise<number> {
  const labelled = byPlace((await ledgerFor(options)).all());
  printResult(options, labelled, () =>
    labelled.length === 0 ? ["No file or note has a label."] : labelled.flatMap(linesOf),
  );
  return EXIT.done;
}

export async function clearLabels(options: GlobalOptions & { all?: boolean }, given: string[]): Promise<number> {
  if (given.length > 0 === Boolean(options.all))
    throw new FairleadError("usage", "Name the paths to clear, or pass --all, and not both.");
  const ledger = await ledgerFor(options);
  const entries = ledger.all();
  const paths = given.map(realOf);
  const cleared = entries.filter((entry) => options.all || paths.some((path) => isWithin(path, entry.path)));
  ledger.remove(cleared);
  const places = byPlace(cleared);
  printResult(options, places, () => [paragraph(`Cleared ${plural(places.length, "path")}.`, `${MARKS.ok} `)]);
  const above = ledger.all().filter((entry) => paths.some((path) => isWithin(entry.path, path)));
  for (const folder of new Set(above.map(({ path }) => nameOf(path))))
    warn(`The folder ${folder} has labels of its own, which still hold for what is in it. Clear it to lift them.`);
  return EXIT.done;
}

async function ledgerFor({ config: file }: GlobalOptions): Promise<Ledger> {
  return new Ledger((await locateStore({ cwd: process.cwd(), file })).stateDir);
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
  return path === process.cwd() ? "." : shortPath(path);
}
