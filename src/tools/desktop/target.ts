import type { Display } from "./display.ts";
import type { Plan } from "./plan.ts";
import { crop, type Raster } from "./raster.ts";
import { around, type Box, clip, type Scale } from "./scale.ts";
import type { DesktopStep } from "./setup.ts";
import type { Window } from "./windows.ts";

/** In the screenshot's pixels. What is watched takes in the question above a dialog's button. */
const MARGINS = { marked: { x: 12, y: 12 }, watched: { x: 200, y: 100 } };

export interface Target {
  window: Window | undefined;
  /** What an approver sees marked. */
  marked: Box;
  /** What must not change between an approval and its use. */
  watched: Box[];
  /** Keys go to a whole window, and not to a spot. */
  isWholeWindow: boolean;
}

/** Where a step would land, going by the display's last survey. */
export async function targetOf(step: DesktopStep, plan: Plan, display: Display, scale: Scale): Promise<Target> {
  const { screen, shot } = scale;
  const isAtPointer = plan.points.length === 0 && (step.action === "click" || step.action === "mouse");
  const points = isAtPointer ? [await display.pointer()] : plan.points;
  const [first] = points;
  if (!first) {
    const window = display.windows.active;
    const box = clip(window ?? { x: 0, y: 0, ...screen }, screen);
    return { window, marked: box, watched: [box], isWholeWindow: true };
  }
  const ratio = screen.width / shot.width;
  const margin = (kind: keyof typeof MARGINS) => ({
    x: Math.round(MARGINS[kind].x * ratio),
    y: Math.round(MARGINS[kind].y * ratio),
  });
  return {
    window: display.windows.at(first),
    marked: clip(around(points, margin("marked")), screen),
    watched: [first, ...points.slice(1).slice(-1)].map((point) => clip(around([point], margin("watched")), screen)),
    isWholeWindow: false,
  };
}

export async function patchesOf({ watched }: Target, display: Display): Promise<Raster[]> {
  const frame = await display.frame();
  return watched.map((box) => crop(frame, box));
}
