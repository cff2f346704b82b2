import type { CommonActions } from "../../core/gui.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Effect } from "../../core/tool.ts";

const MAX_WAIT_SECONDS = 30;
const MAX_TEXT_LENGTH = 10_000;

/** How an action is offered as a tool. */
export interface ActionForm {
  description: string;
  properties: Record<string, JsonObject>;
  required?: string[];
  /** The most that it can do. Each call's own effect is found when it is inspected. */
  effect: Effect;
}

export const text = (description: string, maxLength = 2000) => ({ type: "string", maxLength, description });
export const flag = (description: string) => ({ type: "boolean", description });
export const REF = text("An element's ref from the latest snapshot, such as e12.", 40);

const PIXEL = { type: "number", minimum: 0, maximum: 100_000 };
const DISTANCE = { type: "number", minimum: -100_000, maximum: 100_000 };
const MODIFIERS = text("Keys to hold meanwhile, such as ctrl+shift.", 60);
const SECONDS = { type: "number", minimum: 0, maximum: MAX_WAIT_SECONDS };
const HALF = { type: "string", enum: ["down", "up"] };

/** The actions that a browser and a desktop share. Only a browser has refs. */
export function commonForms({ hasRefs }: { hasRefs: boolean }): Record<keyof CommonActions, ActionForm> {
  const spot = { ...(hasRefs && { ref: REF }), x: PIXEL, y: PIXEL };
  const where = hasRefs
    ? "an element by its ref, or else at x and y in the screenshot"
    : "at x and y in the screenshot";
  return {
    screenshot: {
      description: "Take a screenshot, or zoom in on a region. Coordinates always refer to the whole screenshot.",
      properties: {
        region: { type: "array", items: PIXEL, minItems: 4, maxItems: 4, description: "[left, top, right, bottom]" },
      },
      effect: "read",
    },
    click: {
      description: `Click ${where}.`,
      properties: {
        ...spot,
        button: { type: "string", enum: ["left", "right", "middle"] },
        count: { type: "integer", minimum: 1, maximum: 3, description: "2 for a double click." },
        modifiers: MODIFIERS,
      },
      effect: "write",
    },
    move: { description: `Hover ${hasRefs ? "over " : ""}${where}.`, properties: spot, effect: "read" },
    mouse: {
      description: "Press or release the left button, for what a click or a drag cannot do.",
      properties: { ...spot, state: HALF },
      required: ["state"],
      effect: "write",
    },
    drag: {
      description: "Drag from the first spot of the path, through any others, to the last.",
      properties: {
        path: {
          type: "array",
          items: { type: "object", properties: spot, additionalProperties: false },
          minItems: 2,
          maxItems: 100,
        },
        modifiers: MODIFIERS,
      },
      required: ["path"],
      effect: "write",
    },
    scroll: {
      description: `Scroll right by dx and down by dy pixels, at a spot if one is given.${hasRefs ? " With only a ref, bring that element into view." : ""}`,
      properties: { ...spot, dx: DISTANCE, dy: DISTANCE, modifiers: MODIFIERS },
      effect: "local",
    },
    type: {
      description: `Type into the field that has the focus, or first click ${where}.`,
      properties: {
        ...spot,
        text: text("What to type.", MAX_TEXT_LENGTH),
        clear: flag("Empty the field first."),
        submit: flag("Press Enter afterwards."),
      },
      effect: "write",
    },
    key: {
      description: "Press keys.",
      properties: {
        keys: text("Such as Enter, or several with spaces between, as in `ctrl+a Delete`.", 500),
        repeat: { type: "integer", minimum: 1, maximum: 100 },
        holdSeconds: SECONDS,
        state: { ...HALF, description: "Only press, or only release." },
      },
      required: ["keys"],
      effect: "write",
    },
    wait: {
      description: "Wait for some seconds, or with `expect` until that holds.",
      properties: { seconds: SECONDS },
      effect: "read",
    },
  };
}
