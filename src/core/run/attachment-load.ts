import type { AgentModel } from "../ensemble.ts";
import type { Attachments, Document, Image, Message } from "../model.ts";

/** What providers limit in a request apart from tokens. `bytes` are those of images and files, in base64. */
export interface Load {
  images: number;
  bytes: number;
}

/** Anthropic's limit, the lowest of the three. */
const DEFAULT_MAX_IMAGES = 100;
/** With a full window of text, under the 20 MB of a request to Gemini. It also bounds what a run holds in memory. */
const MAX_BYTES = 16_000_000;
/** What is left to results however large the user's own attachments are, since no compaction frees those. */
const MIN_BYTES = 5_000_000;

export function maxImagesOf({ maxImages = DEFAULT_MAX_IMAGES }: AgentModel): number {
  return maxImages;
}

/** What a history may hold beside the user's messages. */
export function allowanceOf(model: AgentModel, said: readonly Message[]): Load {
  const { images, bytes } = loadOf(said);
  return { images: Math.max(1, maxImagesOf(model) - images), bytes: Math.max(MIN_BYTES, MAX_BYTES - bytes) };
}

export function loadOf(messages: readonly Message[]): Load {
  const load = { images: 0, bytes: 0 };
  for (const message of messages) {
    load.images += blanksIn(message);
    const parts = message.role === "results" ? message.results : message.role === "user" ? [message] : [];
    for (const { images = [], files = [] } of parts) {
      load.images += images.length;
      for (const { data } of [...images, ...files]) load.bytes += data.length;
    }
  }
  return load;
}

export function fits(load: Load, allowance: Load, share = 1): boolean {
  return load.images <= allowance.images * share && load.bytes <= allowance.bytes * share;
}

/** At most how many blank pictures are sent with these results, in place of screenshots. */
export function blanksIn(message: Message): number {
  if (message.role !== "results" || !message.to.native?.pictures) return 0;
  const { results, to } = message;
  const lacking = results.filter(({ images }) => !images?.length).length;
  const isWhole = results.every(({ isError }) => !isError) && results.length - lacking >= (to.native?.pictures ?? 0);
  return isWhole ? 0 : Math.min(lacking, to.native?.pictures ?? 0);
}

/** The last of the attachments, as many as fit. */
export function newestWithin(
  parts: readonly Attachments[],
  allowance: Load,
): { images: Image[]; files: Document[]; isAll: boolean } {
  const all = parts.flatMap(({ images = [], files = [] }) => [...images, ...files]);
  const load = { images: 0, bytes: 0 };
  const last = all.findLastIndex((each) => {
    load.images += Number(each.mediaType !== "application/pdf");
    load.bytes += each.data.length;
    return !fits(load, allowance);
  });
  const taken = all.slice(last + 1);
  return {
    images: taken.filter((each) => each.mediaType !== "application/pdf"),
    files: taken.filter((each) => each.mediaType === "application/pdf"),
    isAll: last < 0,
  };
}
