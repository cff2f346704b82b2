import { ToolError } from "../../core/errors.ts";
import type { Size, Spot } from "../../core/gui.ts";

/** Providers refuse or shrink a larger image, and its coordinates would then be off. */
const MAX_SIDE = 2000;

export type Point = { x: number; y: number };
export type Box = Point & Size;

/** The size, in proportion, that is `factor` times as large or else the largest within `limit`. */
export function fit({ width, height }: Size, limit: Size, factor = 1): Size {
  const ratio = Math.min(factor, limit.width / width, limit.height / height);
  return { width: Math.max(1, Math.round(width * ratio)), height: Math.max(1, Math.round(height * ratio)) };
}

/** The part of a box that is on the screen, which may be empty. */
export function clip({ x, y, width, height }: Box, screen: Size): Box {
  const [left, right] = [clamp(x, screen.width), clamp(x + width, screen.width)];
  const [top, bottom] = [clamp(y, screen.height), clamp(y + height, screen.height)];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** The nearest box that is all on the screen, made smaller only if it must be. */
export function pushedOnto(box: Box, screen: Size): Box {
  const [width, height] = [Math.min(box.width, screen.width), Math.min(box.height, screen.height)];
  return { x: clamp(box.x, screen.width - width), y: clamp(box.y, screen.height - height), width, height };
}

/** The smallest box that holds the points, with a margin on each side. */
export function around(points: readonly Point[], margin: Point): Box {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs) - margin.x, Math.min(...ys) - margin.y];
  return { x, y, width: Math.max(...xs) + margin.x - x, height: Math.max(...ys) + margin.y - y };
}

export function contains({ x, y, width, height }: Box, point: Point): boolean {
  return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
}

/** Maps between the screen's pixels and the screenshot's, which are all that a model knows. */
export class Scale {
  readonly screen: Size;
  readonly shot: Size;

  constructor(screen: Size) {
    this.screen = screen;
    this.shot = fit(screen, { width: MAX_SIDE, height: MAX_SIDE });
  }

  /** Nothing for a spot with no coordinates. Throws for one that is off the screen. */
  toScreen({ x, y }: Spot): Point | undefined {
    if (x === undefined && y === undefined) return undefined;
    if (x === undefined || y === undefined)
      throw new ToolError("Give both `x` and `y`, or neither.", { kind: "input" });
    if (!contains({ x: 0, y: 0, ...this.shot }, { x, y })) throw this.#refusal(`(${x}, ${y}) is off the screen.`);
    return mapPoint({ x, y }, this.shot, this.screen);
  }

  toShot(point: Point): Point {
    return mapPoint(point, this.screen, this.shot);
  }

  regionToScreen([x = 0, y = 0, right = 0, bottom = 0]: readonly number[]): Box {
    if (right <= x || bottom <= y || right > this.shot.width || bottom > this.shot.height)
      throw this.#refusal("`region` must be [left, top, right, bottom], on the screen and not empty.");
    return mapBox({ x, y, width: right - x, height: bottom - y }, this.shot, this.screen);
  }

  boxToShot(box: Box): Box {
    return mapBox(box, this.screen, this.shot);
  }

  #refusal(problem: string): ToolError {
    const { width, height } = this.shot;
    return new ToolError(`${problem} The screenshot is ${width} by ${height} pixels, from (0, 0).`, { kind: "input" });
  }
}

/** By the pixel's centre, so that a point comes back from the screen as it went. */
function mapPoint({ x, y }: Point, from: Size, to: Size): Point {
  return {
    x: Math.floor(((Math.floor(x) + 0.5) * to.width) / from.width),
    y: Math.floor(((Math.floor(y) + 0.5) * to.height) / from.height),
  };
}

function mapBox(box: Box, from: Size, to: Size): Box {
  const [across, down] = [to.width / from.width, to.height / from.height];
  const [x, y] = [Math.floor(box.x * across), Math.floor(box.y * down)];
  const [right, bottom] = [Math.ceil((box.x + box.width) * across), Math.ceil((box.y + box.height) * down)];
  return clip({ x, y, width: right - x, height: bottom - y }, to);
}

function clamp(value: number, most: number): number {
  return Math.min(Math.max(value, 0), most);
}
