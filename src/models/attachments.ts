import type { Attachments, Document, Image, ResultsMessage } from "../core/model.ts";
import type { Settings } from "./protocol.ts";

type Abilities = Pick<Settings, "images" | "files">;

export interface Shown {
  text: string;
  images: readonly Image[];
  files: readonly Document[];
}

/** A message or a result as this model may be shown it. A line of text stands in for what it does not take. */
export function shown({ text, images = [], files = [] }: { text: string } & Attachments, takes: Abilities): Shown {
  const count = images.length === 1 ? "1 image is" : `${images.length} images are`;
  const notes = [
    ...(takes.images === false && images.length > 0 ? [`[${count} left out: this model takes no images.]`] : []),
    ...(takes.files ? [] : files.map(({ name }) => `[${JSON.stringify(name)} is left out: this model takes no PDFs.]`)),
  ];
  return {
    text: [text, ...notes].filter((line) => line !== "").join("\n"),
    images: takes.images === false ? [] : images,
    files: takes.files ? files : [],
  };
}

export function shownResult(
  { results }: ResultsMessage,
  index: number,
  takes: Abilities,
): Shown & { isError: boolean } {
  const result = results[index] ?? { text: "", isError: false };
  return { ...shown(result, takes), isError: result.isError };
}

export function dataUrl({ mediaType, data }: Image | Document): string {
  return `data:${mediaType};base64,${data}`;
}
