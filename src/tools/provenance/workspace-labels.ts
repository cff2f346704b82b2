import { lstatSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type Labels, mix, NO_LABELS } from "../../core/labels.ts";
import type { CallContext } from "../../core/tool-context.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { realOf } from "../../sandbox/paths.ts";
import { NamedWorkspace } from "../workspace/named.ts";
import { atSource, via } from "./carry.ts";
import { type Area, type Entry, Ledger } from "./ledger.ts";
import type { MarkedPaths } from "./marked-options.ts";
import { Marked } from "./marked.ts";

/** A file's time comes from a clock that lags by up to a tick. */
const TICK_MS = 20;
/** Some file systems keep only every other second. */
const COARSE_MS = 2000;

export interface LabelledPlace {
  workspace: string;
  stateDir: string;
  labels?: MarkedPaths;
  area?: Area;
}

/** Where a call's files are labelled. A named workspace trades labels with no other, once it is made. */
export function placeOf(place: LabelledPlace, context: CallContext): LabelledPlace {
  const named = NamedWorkspace.of(place.stateDir, context);
  return named ? { ...place, workspace: named.root, area: "workspaces" } : place;
}

/** Gives a copy the labels of its original. A copy's times say nothing, so what a command may have written covers all of it. */
export function inheritLabels(stateDir: string, home: string, copy: string): void {
  const ledger = new Ledger(stateDir);
  const copyOf = (path: string) => (isWithin(home, path) ? join(copy, relative(home, path)) : copy);
  ledger.addAll(ledger.around("files", home).map((each) => ({ ...each, area: "workspaces", path: copyOf(each.path) })));
}

/** What was read. Of a `name`, only that is shown: a marked file's name is not itself marked. */
export type Seen = { content: string } | { name: string };

/** The labels of a workspace's files, as seen from `root`: the workspace, or a run's or a child's worktree, which share its labels. */
export class WorkspaceLabels {
  readonly #area: Area;
  readonly #ledger: Ledger;
  readonly #marked: Marked;
  readonly #home: string;
  readonly #root: string;

  constructor({ workspace, stateDir, labels, area = "files" }: LabelledPlace, root?: string) {
    this.#area = area;
    this.#home = realOf(workspace);
    this.#root = root ?? this.#home;
    this.#ledger = new Ledger(stateDir);
    this.#marked = new Marked(this.#root, labels);
  }

  /** What something that may read any file holds. */
  ofAll(held: Labels): Labels {
    const stored = this.#ledger.around(this.#area, this.#home, { onePerLabel: true });
    return mix(this.#marked.labels, via("files", stored, held));
  }

  /** What was seen at or under `top` holds. A folder has the labels of all that runs wrote in it. */
  of(top: string, seen: readonly Seen[], held: Labels): Labels {
    const paths = seen.map((each) => ("name" in each ? each.name : each.content));
    const marksAt = this.#marked.reader();
    const marks = seen.flatMap((each) => marksAt("name" in each ? dirname(each.name) : each.content));
    return mix(mix(NO_LABELS, marks), via("files", this.#storedAt(top, paths), held));
  }

  /** Before a file is written, so that no crash and no reader comes between the data and its label. */
  willWrite(path: string, labels: Labels): void {
    this.#ledger.add(this.#area, this.#atHome(path), atSource(labels));
  }

  /** A command may write where no checkpoint looks, and leave a job that writes later. So all that changes from now on counts. */
  mayWriteAnywhere(labels: Labels): void {
    this.#ledger.add(this.#area, this.#home, atSource(labels), Date.now() - TICK_MS);
  }

  #storedAt(top: string, paths: readonly string[]): Entry[] {
    const entries = this.#ledger.around(this.#area, this.#atHome(top));
    if (entries.length === 0) return entries;
    const lineOf = (path: string) => upFrom(path.toLowerCase());
    const seen = new Set(paths.map((path) => this.#atHome(path).toLowerCase()));
    const seenOrAbove = new Set([...seen].flatMap(lineOf));
    let changedAt: number | undefined;
    return entries.filter(({ path, since }) =>
      since === undefined
        ? seenOrAbove.has(path.toLowerCase()) || lineOf(path).some((each) => seen.has(each))
        : (changedAt ??= this.#lastChange(paths)) >= since,
    );
  }

  /** No program can set this time back. A folder above counts, since renaming one changes nothing in it. */
  #lastChange(paths: readonly string[]): number {
    const folders = paths.flatMap(upFrom).filter((path) => path !== this.#root && isWithin(this.#root, path));
    return [...new Set([...paths, ...folders])].reduce((latest, path) => Math.max(latest, changeTimeOf(path)), 0);
  }

  #atHome(path: string): string {
    return join(this.#home, relative(this.#root, path));
  }
}

function upFrom(path: string): string[] {
  return path === dirname(path) ? [path] : [path, ...upFrom(dirname(path))];
}

function changeTimeOf(path: string): number {
  try {
    const { ctimeMs } = lstatSync(path);
    return ctimeMs % 1000 === 0 ? ctimeMs + COARSE_MS : ctimeMs;
  } catch {
    // It was there a moment ago.
    return Infinity;
  }
}
