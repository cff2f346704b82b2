import { basename, isAbsolute, join, relative } from "node:path";
import { setImmediate as yieldTurn } from "node:timers/promises";
import { createContext, Script } from "node:vm";
import picomatch from "picomatch";
import { codeOf, messageOf, ToolError } from "../../core/errors.ts";
import { plural, sliceText } from "../../core/text.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { accessTo } from "../../sandbox/boundary.ts";
import { readToSearch } from "./disk.ts";
import { isBinary, textOf } from "./encoding.ts";
import { existing, locate, type Place } from "./locate.ts";
import type { GLOB, GREP, InputOf, LIST } from "./schemas.ts";
import { entriesOf, filesUnder, type View } from "./walk.ts";

const MAX_NAMES = 1000;
const MAX_MATCHES = 200;
const MAX_FILE_MB = 20;
const SMALL_FILE_BYTES = 2 ** 17;
const LINE_LENGTH = 300;
const SEARCH_MS = 20_000;
const PATTERN_MS = 1000;
const BATCH = 64;
const NARROW = "Narrow the path or the pattern";

export async function listFolder({ boundary }: View, { path = "." }: InputOf<typeof LIST>): Promise<ToolResult> {
  const folder = asFolder(await locate(boundary, path, "read"));
  const names = (await entriesOf(folder.real))
    .filter(({ name }) => accessTo(boundary, join(folder.real, name)) !== "none")
    .map((entry) => entry.name + (entry.isDirectory() ? "/" : ""));
  const entries = names.slice(0, MAX_NAMES);
  const notes = names.length > MAX_NAMES ? [`${names.length - MAX_NAMES} more are left out. Use glob`] : [];
  return report({ entries }, entries, notes, `${folder.name} is empty`);
}

export async function glob(view: View, { pattern, path = "." }: InputOf<typeof GLOB>): Promise<ToolResult> {
  const folder = asFolder(await locate(view.boundary, path, "read"));
  const paths: string[] = [];
  const notes: string[] = [];
  for await (const batch of batchesOf(view, folder, pattern, notes)) {
    paths.push(...batch.map((real) => relative(view.boundary.root, real)));
    if (paths.length <= MAX_NAMES) continue;
    paths.length = MAX_NAMES;
    notes.push(`Only the first ${MAX_NAMES} files are shown. ${NARROW}`);
    break;
  }
  return report({ paths }, paths, notes, "No file matches");
}

export async function grep(view: View, input: InputOf<typeof GREP>): Promise<ToolResult> {
  const expression = compile(input.pattern, input.ignoreCase ? "i" : "");
  const start = await locate(view.boundary, input.path ?? ".", "read");
  const matches: { path: string; line: number; text: string }[] = [];
  const notes: string[] = [];
  let skipped = 0;
  const unsearched: { path: string; content: Buffer }[] = [];
  // Each use of `bounded` starts a thread, so small files share one.
  const search = () => {
    const files = unsearched.splice(0).map(({ path, content }) => ({ path, lines: linesOf(content) }));
    bounded(() => {
      for (const { path, lines } of files) {
        for (const [index, line] of lines.entries()) {
          if (matches.length > MAX_MATCHES) return;
          const at = line.search(expression);
          if (at >= 0) matches.push({ path, line: index + 1, text: around(line, at) });
        }
      }
    });
  };

  const batches = existing(start).isDirectory() ? batchesOf(view, start, input.glob ?? "**", notes) : [[start.real]];
  for await (const batch of batches) {
    for (const real of batch) {
      const content = readToSearch(real, MAX_FILE_MB * 2 ** 20);
      if (!content) skipped++;
      if (!content?.length || isBinary(content)) continue;
      unsearched.push({ path: relative(view.boundary.root, real), content });
      if (content.length > SMALL_FILE_BYTES) search();
    }
    search();
    if (matches.length <= MAX_MATCHES) continue;
    matches.length = MAX_MATCHES;
    notes.push(`Only the first ${MAX_MATCHES} matches are shown. ${NARROW}`);
    break;
  }
  if (skipped > 0) notes.push(`Not searched: ${plural(skipped, "file")} over ${MAX_FILE_MB} MB or unreadable`);
  const lines = matches.map(({ path, line, text }) => `${path}:${line}:${text}`);
  return report({ matches }, lines, notes, "No line matches");
}

/** The files under a folder that match a glob. It stops, with a note, when its time is up. */
async function* batchesOf(view: View, folder: Place, pattern: string, notes: string[]): AsyncGenerator<string[]> {
  const deadline = Date.now() + SEARCH_MS;
  const matcher = bounded(() => picomatch(pattern, { dot: true }));
  const isMatch = (real: string) => {
    if (isAbsolute(pattern)) return matcher(real);
    return matcher(pattern.includes("/") ? relative(folder.real, real) : basename(real));
  };
  const batch: string[] = [];
  for await (const real of filesUnder(view, folder.real)) {
    if (batch.push(real) < BATCH) continue;
    yield bounded(() => batch.splice(0).filter(isMatch));
    await yieldTurn();
    view.signal.throwIfAborted();
    if (Date.now() < deadline) continue;
    notes.push(`The search stopped after ${SEARCH_MS / 1000} s. ${NARROW}`);
    return;
  }
  yield bounded(() => batch.filter(isMatch));
}

let guard: { script: Script; context: Record<string, unknown> } | undefined;

/** A pattern can backtrack for years, and only a script's timeout can interrupt it. */
function bounded<T>(work: () => T): T {
  guard ??= { script: new Script("work()"), context: createContext() };
  guard.context.work = work;
  try {
    return guard.script.runInContext(guard.context, { timeout: PATTERN_MS });
  } catch (error) {
    if (codeOf(error) !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new ToolError("The pattern takes too long to match. Avoid nested repeats such as (a+)+.", { kind: "input" });
  } finally {
    guard.context.work = undefined;
  }
}

function compile(pattern: string, flags: string): RegExp {
  try {
    // Models write `(?i)` as they would for ripgrep, and JavaScript has no such prefix.
    return pattern.startsWith("(?i)")
      ? new RegExp(pattern.slice(4), `${flags.replace("i", "")}i`)
      : new RegExp(pattern, flags);
  } catch (error) {
    throw new ToolError(`${messageOf(error)}. Put \\ before a character to match it literally.`, { kind: "input" });
  }
}

function linesOf(bytes: Buffer): string[] {
  return textOf(bytes)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
}

function around(line: string, at: number): string {
  if (line.length <= LINE_LENGTH) return line;
  const start = Math.max(0, at - LINE_LENGTH / 3);
  const end = Math.min(line.length, start + LINE_LENGTH);
  return `${start > 0 ? "…" : ""}${sliceText(line, start, end)}${end < line.length ? "…" : ""}`;
}

function asFolder(place: Place): Place {
  if (!existing(place).isDirectory()) throw new ToolError(`${place.name} is not a folder. Use read_file for a file.`);
  return place;
}

function report(found: object, lines: string[], notes: string[], ifNone: string): ToolResult {
  const remarks = [...(lines.length === 0 ? [ifNone] : []), ...notes].map((note) => `[${note}.]`);
  return new ToolResult({ ...found, complete: notes.length === 0 }, [...lines, ...remarks].join("\n"));
}
