import type { Frame, Locator } from "playwright-core";
import { ToolError } from "../../core/errors.ts";
import type { Screenshot } from "../../core/screenshot.ts";
import { DEFAULT_VIEWPORT } from "./options.ts";
import type { DomElement, Rect } from "./probe/dom.ts";
import { PATIENCE_MS, type Turn } from "./turn.ts";

const MAX_ZOOM = 4;
/** A larger PNG is of photographs, which suit JPEG. */
const MAX_PNG_BYTES = 1_000_000;

/** `region` as a box within the screen. */
export function clipOf({ browser }: Turn, [left = 0, top = 0, right = 0, bottom = 0]: number[]): Rect {
  const screen = browser.setup.viewport ?? DEFAULT_VIEWPORT;
  const [x, y] = [Math.floor(left), Math.floor(top)];
  const [width, height] = [
    Math.min(Math.ceil(right), screen.width) - x,
    Math.min(Math.ceil(bottom), screen.height) - y,
  ];
  if (width > 0 && height > 0) return { x, y, width, height };
  const message = `\`region\` must be [left, top, right, bottom] within ${screen.width} by ${screen.height}.`;
  throw new ToolError(message, { kind: "input" });
}

/** The screen, or a part of it enlarged, with whatever shows a credential painted over. */
export async function capture(turn: Turn, clip?: Rect): Promise<Screenshot> {
  const { browser, tab } = turn;
  const { pipe } = await browser.chromium(turn.context);
  const screen = browser.setup.viewport ?? DEFAULT_VIEWPORT;
  const options = { clip, mask: await masks(turn), maskColor: "#444", caret: "initial", timeout: PATIENCE_MS } as const;
  pipe.zoom = clip ? Math.min(MAX_ZOOM, screen.width / clip.width, screen.height / clip.height) : 1;
  const png = await tab.page.screenshot(options);
  const jpeg = png.length > MAX_PNG_BYTES && (await tab.page.screenshot({ ...options, type: "jpeg", quality: 80 }));
  const picture: Screenshot = { mediaType: jpeg ? "image/jpeg" : "image/png", data: (jpeg || png).toString("base64") };
  if (!clip) tab.picture = picture;
  return picture;
}

/** Values are compared here, and text in Playwright's isolated world, so that no page is handed a credential. */
async function masks({ browser: { credentials }, tab }: Turn): Promise<Locator[]> {
  const { pattern } = credentials;
  if (!pattern) return [];
  const locked = (await tab.secretValues()).filter(({ isLocked }) => isLocked).map(({ value }) => value);
  const inFrame = async (frame: Frame) => {
    const fields = frame.locator("input,textarea,select");
    const values = await fields.evaluateAll((all: DomElement[]) => all.map(({ value }) => value ?? ""));
    const isSecret = (value: string) => locked.includes(value) || credentials.scrub(value) !== value;
    const filled = values.flatMap((value, index) => (isSecret(value) ? [fields.nth(index)] : []));
    return [...filled, frame.getByText(new RegExp(pattern.source, "i"))];
  };
  return (await Promise.all(tab.frames().map(inFrame))).flat();
}
