import type { Image, ResultsMessage } from "../core/model.ts";
import type { Settings } from "./protocol.ts";

/** A result as this model may be shown it. One that takes no images is told that there were some. */
export function shownResult(
  { results }: ResultsMessage,
  index: number,
  settings: Settings,
): { text: string; isError: boolean; images: readonly Image[] } {
  const { text = "", isError = false, images = [] } = results[index] ?? {};
  if (settings.images !== false || images.length === 0) return { text, isError, images };
  const count = images.length === 1 ? "1 image is" : `${images.length} images are`;
  return { text: `${text}${text && "\n"}[${count} left out: this model takes no images.]`, isError, images: [] };
}
