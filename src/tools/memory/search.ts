import { plural, shorten } from "../../core/text.ts";
import { createRanker } from "../search/ranker.ts";
import type { Note, Notes } from "./notes.ts";

const MATCHES = 5;
const SHOWN_LENGTH = 1500;
const MAX_LISTED = 100;
const SUMMARY_LENGTH = 100;
const MAX_PROBLEMS = 10;

export function show({ name, version, text }: Note): string {
  return `[Note \`${name}\`, version ${version}]\n${text}`;
}

/** The best notes for a query. With no query or no match, what there is, since the words may just be other ones. */
export async function search(notes: Notes, query: string): Promise<string> {
  const { all, problems } = await notes.readAll();
  const found = query.trim() === "" ? [] : matches(all, query);
  const parts = found.length > 0 ? found.map((note) => excerpt(note, query)) : [contents(all, query)];
  return [...parts, ...problems.slice(0, MAX_PROBLEMS).map((problem) => `[${problem}]`)].join("\n\n");
}

function matches(all: readonly Note[], query: string): Note[] {
  const documents = all.map(({ name, text }) => ({ name, text }));
  const ranked = createRanker(documents, { name: 2, text: 1 }).rank(query, MATCHES);
  return ranked.flatMap(({ index }) => all[index] ?? []);
}

/** A short note whole. Of a long one, the lines that match, and no version: it must be read before it is replaced. */
function excerpt(note: Note, query: string): string {
  if (note.text.length <= SHOWN_LENGTH) return show(note);
  const lines = note.text.split(/\n+|(?<=[.!?]) /).map((text) => ({ text }));
  const ranked = createRanker(lines, { text: 1 }).rank(query, MATCHES);
  const best = ranked.map(({ index }) => index).toSorted((a, b) => a - b);
  const text = best.map((index) => shorten(lines[index]?.text ?? "", SHOWN_LENGTH / MATCHES)).join("\n");
  return `[Part of the note \`${note.name}\`. Call read_memory for all of it.]\n${text || shorten(note.text, SHOWN_LENGTH)}`;
}

function contents(all: readonly Note[], query: string): string {
  if (all.length === 0) return "The memory is empty.";
  const lines = all.slice(0, MAX_LISTED).map(({ name, text }) => {
    const summary = text.slice(0, SUMMARY_LENGTH * 4).replace(/\s+/g, " ");
    return `- ${name}: ${shorten(summary, SUMMARY_LENGTH)}`;
  });
  const heading = `${query.trim() === "" ? "" : "Nothing matches. "}The memory has ${plural(all.length, "note")}:`;
  const rest = all.length > lines.length ? [`[and ${all.length - lines.length} more, which a search can find]`] : [];
  return [heading, ...lines, ...rest].join("\n");
}
