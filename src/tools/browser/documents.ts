import { randomBytes } from "node:crypto";
import type { Frame, JSHandle } from "playwright-core";
import { BLANK, originOf } from "./origins.ts";
import { type Probe, PROBE } from "./probe/index.ts";

/** What a frame shows from one load to the next. */
export interface PageDocument {
  /** Never the same for two documents, in any process. */
  id: string;
  probe: JSHandle<Probe>;
}

const documents = new WeakMap<Frame, PageDocument>();

/** A handle dies with its document, which no page can fake. */
export async function documentIn(frame: Frame): Promise<PageDocument> {
  const known = documents.get(frame);
  if (known && (await known.probe.evaluate(() => true).catch(() => false))) return known;
  const made = { id: randomBytes(6).toString("hex"), probe: await frame.evaluateHandle<Probe>(PROBE) };
  documents.set(frame, made);
  return made;
}

/** A frame with no address of its own, such as `srcdoc`, belongs to its parent. */
export function originOfFrame(frame: Frame): string {
  const parent = frame.parentFrame();
  return originOf(frame.url()) ?? (parent ? originOfFrame(parent) : BLANK);
}
