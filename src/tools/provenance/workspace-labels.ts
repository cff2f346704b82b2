import { lstatSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type Labels, mix, NO_LABELS } from "../../core/labels.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { realOf } from "../workspace/paths.ts";
import { atSource, via } from "./carry.ts";
import { type Entry, Ledger } from "./ledger.ts";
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
}

/** What was read. Of a `name`, only that is shown: a marked file's name is not itself marked. */
export type Seen = { content: string } | { name: string };

/** The labels of a workspace's files, as seen from `root`: the workspace, or a worktree's copy of it. */
export class WorkspaceLabels {
  readonly #ledger: Ledger;
  readonly #marked: Marked;
  readonly #home: string;
  readonly #root: string;

  constructor({ workspace, stateDir, labels }: LabelledPlace, root?: string) {
    this.#home = realOf(workspace);
    this.#root = root ?? this.#home;
    this.#ledger = new Ledger(stateDir);
    this.#marked = new Marked(this.#root, labels);
  }

  /** What something that may read any file holds. */
  ofAll(held: Labels): Labels {
    const stored = this.#ledger.around("files", this.#home, { onePerLabel: true });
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
    this.#ledger.add("files", this.#atHome(path), atSource(labels));
  }

  /** A command may write where no checkpoint looks, and leave a job that writes later. So all that changes from now on counts. */
  mayWriteAnywhere(labels: Labels): void {
    this.#ledger.add("files", this.#home, atSource(labels), Date.now() - TICK_MS);
  }

  #storedAt(top: string, paths: readonly string[]): Entry[] {
    const entries = this.#ledger.around("files", this.#atHome(top));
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
