import { existsSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { messageOf, ToolError } from "../../core/errors.ts";
import type { Label, Labels } from "../../core/labels.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { makePrivateFolder, realOf } from "../../sandbox/paths.ts";

/** Named workspaces are apart from `files`, since their folders lie inside the workspace that they are copies of. */
export type Area = "files" | "workspaces" | "memory";

export interface Entry extends Label {
  area: Area;
  /** Absolute. */
  path: string;
  /** Set where a command ran: the label is then on whatever has changed under the path since this time. */
  since: number | undefined;
}

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS labels (
    area TEXT NOT NULL,
    key TEXT NOT NULL COLLATE NOCASE,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    isSpan INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (area, key, kind, source, isSpan)
  ) STRICT, WITHOUT ROWID`;
const UNDER = "key >= :key AND key < :key || char(1114111)";

type Row = Label & { area: Area; key: string; isSpan: number; at: number };

/**
 * The labels of what runs have written, shared by every process. It lies in the state folder, which no tool of the
 * agent's can reach, and does not exist until something has a label. Paths are absolute and real.
 */
export class Ledger {
  readonly #file: string;
  readonly #project: string;

  constructor(stateDir: string) {
    this.#file = join(stateDir, "labels", "labels.db");
    this.#project = realOf(dirname(resolve(stateDir)));
  }

  /** Durable on return. With `since`, the earliest time is kept. */
  add(area: Area, path: string, labels: Labels, since?: number): void {
    if (labels.length === 0) return;
    const rows = labels.map(({ kind, source }) => [area, this.#keyOf(path), kind, source, Number(since !== undefined)]);
    makePrivateFolder(dirname(this.#file));
    this.#open((database) => {
      const values = rows.map(() => "(?, ?, ?, ?, ?, ?)").join();
      const insert = database.prepare(`INSERT OR IGNORE INTO labels VALUES ${values}`);
      insert.run(...rows.flatMap((row) => [...row, Math.floor(since ?? Date.now())]));
    });
  }

  /** Many entries in one commit. The ledger must exist. */
  addAll(entries: readonly Omit<Entry, "since">[]): void {
    if (entries.length === 0) return;
    this.#open((database) => {
      const insert = database.prepare("INSERT OR IGNORE INTO labels VALUES (?, ?, ?, ?, 0, ?)");
      database.exec("BEGIN IMMEDIATE");
      for (const { area, path, kind, source } of entries) insert.run(area, this.#keyOf(path), kind, source, Date.now());
      database.exec("COMMIT");
    });
  }

  /** The entries of the path, of the folders above it, and of all that is under it. */
  around(area: Area, path: string, { onePerLabel = false } = {}): Entry[] {
    const above = [];
    for (let at = path; at !== dirname(at); at = dirname(at)) above.push(this.#keyOf(dirname(at)));
    const where = `area = :area AND (key IN (SELECT value FROM json_each(:above)) OR ${UNDER} OR :holdsProject AND key LIKE './%')`;
    const holdsProject = Number(isWithin(path, this.#project));
    return this.#select(onePerLabel ? `${where} GROUP BY kind, source` : where, {
      area,
      above: JSON.stringify(above),
      key: this.#keyOf(path),
      holdsProject,
    });
  }

  all(): Entry[] {
    return this.#select("true", {});
  }

  remove(entries: readonly Entry[]): void {
    if (entries.length === 0) return;
    this.#open((database) => {
      const remove = database.prepare(
        "DELETE FROM labels WHERE area = ? AND key = ? AND kind = ? AND source = ? AND isSpan = ?",
      );
      database.exec("BEGIN IMMEDIATE");
      for (const { area, path, kind, source, since } of entries)
        remove.run(area, this.#keyOf(path), kind, source, Number(since !== undefined));
      database.exec("COMMIT");
    });
  }

  #select(where: string, values: Record<string, string | number>): Entry[] {
    if (!existsSync(this.#file)) return [];
    const query = `SELECT * FROM labels WHERE ${where} ORDER BY area, key`;
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only this class writes the table
    const rows = this.#open((database) => database.prepare(query).all(values)) as unknown as Row[];
    return rows.map(({ area, key, kind, source, isSpan, at }) => ({
      area,
      path: resolve(this.#project, key),
      kind,
      source,
      since: isSpan ? at : undefined,
    }));
  }

  /** Relative where it can be, so that a project keeps its labels when it is moved. */
  #keyOf(path: string): string {
    const key = isWithin(this.#project, path) ? `./${relative(this.#project, path)}` : path;
    return `${key.replaceAll(sep, "/").replace(/\/$/, "")}/`;
  }

  #open<T>(work: (database: DatabaseSync) => T): T {
    const sqlite = process.getBuiltinModule("node:sqlite");
    let database: DatabaseSync | undefined;
    try {
      database = new sqlite.DatabaseSync(this.#file, { timeout: 10_000 });
      database.exec(SCHEMA);
      return work(database);
    } catch (error) {
      const advice = "Restore it, or delete it to clear every label.";
      throw new ToolError(`The record of labels, ${this.#file}, cannot be used: ${messageOf(error)}. ${advice}`, {
        kind: "fatal",
      });
    } finally {
      database?.close();
    }
  }
}
