import { digest } from "./json.ts";

/** Says that some data may hold text from outside, or something that must stay in, and where that came from. */
export type Label = { kind: "untrusted" | "private"; source: string };
export type Labels = readonly Label[];

export const NO_LABELS: Labels = Object.freeze([]);

/** Past this, more sources of a kind change no decision, and are not kept. */
const MAX_SOURCES = 12;

/** Data made of both. It gives `held` itself if that has nothing to add. */
export function mix(held: Labels, more: Labels | undefined): Labels {
  let mixed = held;
  for (const label of more ?? []) {
    const sources = sourcesOf(mixed, label.kind);
    if (sources.length < MAX_SOURCES && !sources.includes(label.source))
      mixed = Object.freeze([...mixed, Object.freeze({ kind: label.kind, source: label.source })]);
  }
  return mixed;
}

export function sourcesOf(labels: Labels, kind: Label["kind"]): string[] {
  return labels.filter((label) => label.kind === kind).map(({ source }) => source);
}

// Stored runs are replayed through `delimit`, so its output must never change.

/** The id is a digest of the text, which therefore cannot hold the line that ends it. */
export function delimit(text: string): string {
  const id = digest(text).slice(0, 12);
  return `<untrusted-data id="${id}">\n${text}\n</untrusted-data id="${id}">`;
}

/** The text without the data that is delimited in it. */
export function withoutData(text: string): string {
  let [kept, position] = ["", 0];
  for (const { 0: opening, 1: id, index } of text.matchAll(/<untrusted-data id="(\w{12})">/g)) {
    if (index < position) continue;
    const closing = `</untrusted-data id="${id}">`;
    const end = text.indexOf(closing, index + opening.length);
    kept += `${text.slice(position, index)}[data left out]`;
    position = end < 0 ? text.length : end + closing.length;
  }
  return kept + text.slice(position);
}

/** The text of a result, delimited or not. */
export function undelimit(text: string): string {
  return text.replace(/<untrusted-data id="(\w{12})">\n(.*?)\n<\/untrusted-data id="\1">/s, "$2");
}
