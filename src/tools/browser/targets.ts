import type { ElementHandle, Frame, JSHandle } from "playwright-core";
import { ToolError } from "../../core/errors.ts";
import type { Spot } from "../../core/gui.ts";
import { documentIn, originOfFrame, type PageDocument } from "./documents.ts";
import { DEFAULT_VIEWPORT } from "./options.ts";
import type { DomElement, Rect } from "./probe/dom.ts";
import type { Description } from "./probe/index.ts";
import { type Line, render } from "./tree.ts";
import type { Turn } from "./turn.ts";

export const SMALL_SNAPSHOT = 4000;
/** Text any longer is a region of the page, and names nothing. */
const MAX_PLAIN_NAME = 120;

export type Element = ElementHandle<DomElement>;
export type Point = { x: number; y: number };

export interface Target extends Description, PageDocument {
  frame: Frame;
  origin: string;
  /** What is aimed at, and the control that this works: for a label, its field. */
  element: Element;
  control: Element;
  /** Set when it was found by coordinates. */
  point?: Point;
  /** It has a role or a name to be judged by. */
  isIdentified: boolean;
}

/** The error for a ref that no longer means what the model saw. */
export function staleRef(turn: Turn, lines: Line[], why: string): ToolError {
  turn.tab.shown = lines;
  return new ToolError(`${why} The page now:\n${render(lines, { maxLength: SMALL_SNAPSHOT })}`);
}

/** The line of a fresh tree that has this ref. An element that was renamed has another ref by now. */
export async function lineOf(turn: Turn, ref: string): Promise<{ line: Line; lines: Line[] }> {
  const lines = await turn.tab.read();
  const line = lines.find((each) => each.ref === ref);
  if (!line) throw staleRef(turn, lines, `The ref ${ref} is stale: its element is gone, hidden or renamed.`);
  return { line, lines };
}

export const hasSpot = ({ ref, x, y }: Spot) => ref !== undefined || x !== undefined || y !== undefined;

/** What is at the spot, or else under the pointer. With `isAimed`, a ref means whatever a click on it would land on. */
export async function targetAt(turn: Turn, { ref, x, y }: Spot, { isAimed = true } = {}): Promise<Target> {
  if (ref !== undefined) return targetOfRef(turn, ref, isAimed);
  if ((x === undefined) !== (y === undefined)) throw new ToolError("Give both x and y.", { kind: "input" });
  const point = x === undefined || y === undefined ? turn.tab.pointer : { x, y };
  const { width, height } = turn.browser.setup.viewport ?? DEFAULT_VIEWPORT;
  if (point.x >= width || point.y >= height) {
    const message = `(${point.x}, ${point.y}) is outside the screenshot, which is ${width} by ${height}. Scroll first.`;
    throw new ToolError(message, { kind: "input" });
  }
  let [frame, within] = [turn.tab.page.mainFrame(), [point.x, point.y] as [number, number]];
  for (;;) {
    const document = await documentIn(frame);
    const element = asElement(turn, await document.probe.evaluateHandle((own, at) => own.at(...at), within));
    const inner = await element.contentFrame();
    if (!inner) return { ...(await describe(turn, frame, document, element)), point };
    const place = await document.probe.evaluate((own, host) => own.placeOf(host), element);
    within = [(within[0] - place.x) / place.scale, (within[1] - place.y) / place.scale];
    frame = inner;
  }
}

export async function focusedTarget(turn: Turn): Promise<Target> {
  for (let frame = turn.tab.page.mainFrame(); ;) {
    const document = await documentIn(frame);
    const element = asElement(turn, await document.probe.evaluateHandle((own) => own.focused()));
    const inner = await element.contentFrame();
    if (!inner) return describe(turn, frame, document, element);
    frame = inner;
  }
}

async function targetOfRef(turn: Turn, ref: string, isAimed: boolean): Promise<Target> {
  const { line, lines } = await lineOf(turn, ref);
  const found = await turn.tab.elementOf(ref);
  const frame = await found?.ownerFrame();
  if (!found || !frame) throw staleRef(turn, await turn.tab.read(), `The ref ${ref} is stale: its element is gone.`);
  const document = await documentIn(frame);
  const named = asElement(turn, found);
  const element = isAimed
    ? asElement(turn, await document.probe.evaluateHandle((own, each) => own.aimedAt(each), named))
    : named;
  if (isAimed && (await element.contentFrame()))
    throw staleRef(turn, lines, `${ref} is a frame, or has one in its middle. Use the ref of an element inside it.`);
  const target = await describe(turn, frame, document, element);
  const isItself = await named.evaluate((one, other) => one === other, target.control);
  // Rules are written from what a snapshot shows.
  return isItself && line.name !== "" ? { ...target, role: line.role, name: line.name } : target;
}

async function describe(turn: Turn, frame: Frame, document: PageDocument, element: Element): Promise<Target> {
  const { probe } = document;
  const control = asElement(turn, await probe.evaluateHandle((own, each) => own.controlOf(each), element));
  const description = await probe.evaluate((own, each) => own.describe(each), control);
  const name = turn.browser.credentials.line(description.name);
  const isIdentified = description.kind !== "plain" || (name !== "" && name.length <= MAX_PLAIN_NAME);
  const origin = originOfFrame(frame);
  return { ...description, ...document, name: isIdentified ? name : "", frame, origin, element, control, isIdentified };
}

function asElement(turn: Turn, handle: JSHandle): Element {
  const element: unknown = turn.keep(handle).asElement();
  if (!element) throw new ToolError("The page is empty. Wait for it to load, or navigate.");
  return typed(element);
}

// oxlint-disable-next-line typescript/no-unsafe-type-assertion -- Playwright types it by the DOM's library, which is not loaded
const typed = (element: unknown) => element as Element;

/** Where it is in the screenshot. One found by ref is first brought into view. */
export async function boxOf(target: Target): Promise<Rect | undefined> {
  const { element, control, point, probe } = target;
  if (point && !target.isIdentified) return { x: point.x - 10, y: point.y - 10, width: 20, height: 20 };
  if (!point) await element.scrollIntoViewIfNeeded({ timeout: 2000 }).catch(() => {});
  for (const each of point ? [control, element] : [element]) {
    const box = await probe.evaluate((own, measured) => own.boxOf(measured), each);
    if (box.width > 0 && box.height > 0) return onScreen(box, target.frame);
  }
  return undefined;
}

/** Playwright's own boxes leave out the border of a frame from another site. */
async function onScreen(box: Rect, frame: Frame): Promise<Rect> {
  const parent = frame.parentFrame();
  if (!parent) return box;
  const [{ probe }, host] = [await documentIn(parent), await frame.frameElement()];
  const { x, y, scale } = await probe.evaluate((own, each) => own.placeOf(each), typed(host));
  await host.dispose();
  const [width, height] = [box.width * scale, box.height * scale];
  return onScreen({ x: x + box.x * scale, y: y + box.y * scale, width, height }, parent);
}

export async function pointOf(target: Target): Promise<Point> {
  if (target.point) return target.point;
  const box = await boxOf(target);
  if (!box) throw new ToolError(`${labelOf(target)} is not visible.`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function labelOf({ role, name, point, isIdentified }: Target): string {
  if (!isIdentified) return point ? `(${point.x}, ${point.y})` : "the page";
  return name === "" ? `a nameless ${role}` : `${role} ${JSON.stringify(name)}`;
}
