import type { ComputerAction, ComputerTool } from "openai/resources/responses/responses";
import type { Spot } from "../../core/gui.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Message, ModelRequest } from "../../core/model.ts";
import { memoize } from "../body.ts";
import { objectOf, objectsOf, textOf } from "../fields.ts";
import { type Arguments, readAll, Untranslatable } from "../gui/arguments.ts";
import { hasName, type Screen, screensOf } from "../gui/screens.ts";
import { type Call, cautionOf, chordOf, type Reader, translate } from "../gui/translate.ts";
import type { Settings } from "../protocol.ts";

export const COMPUTER: ComputerTool = { type: "computer" };

/** OpenAI's `wait` names no time. */
const WAIT_SECONDS = 2;

const ACTIONS: Record<ComputerAction["type"], Reader> = {
  click(given) {
    const button = given.optional("text", "button") ?? "left";
    const where = { ...point(given), modifiers: held(given) };
    if (button === "left" || button === "right") return { does: "click", ...where, button };
    if (button === "wheel") return { does: "click", ...where, button: "middle" };
    if ((button === "back" || button === "forward") && !where.modifiers) return { does: "navigate", url: button };
    throw new Untranslatable("`button` must be left, right or wheel, or with no `keys` back or forward");
  },
  double_click: (given) => ({ does: "click", ...point(given), modifiers: held(given), count: 2 }),
  drag: (given) => ({
    does: "drag",
    path: given.read("path", "a list of points", (value) => Array.isArray(value)).map((each) => readAll(each, point)),
    modifiers: held(given),
  }),
  keypress: (given) => ({ does: "key", keys: chord(given.texts("keys")) }),
  move(given) {
    if (held(given)) throw new Untranslatable("no keys can be held during a move");
    return { does: "move", ...point(given) };
  },
  screenshot: () => ({ does: "screenshot" }),
  scroll: (given) => ({
    does: "scroll",
    ...point(given),
    dx: given.number("scroll_x"),
    dy: given.number("scroll_y"),
    modifiers: held(given),
  }),
  type: (given) => ({ does: "type", text: given.text("text") }),
  wait: () => ({ does: "wait", seconds: WAIT_SECONDS }),
};

function point(given: Arguments): Spot {
  return { x: given.number("x"), y: given.number("y") };
}

function held(given: Arguments): string | undefined {
  const keys = given.optional("texts", "keys");
  return keys?.length ? chord(keys) : undefined;
}

/** OpenAI names keys in capitals, and means no Shift by `A`. */
function chord(keys: string[]): string {
  return chordOf(keys.map((key) => key.toLowerCase()));
}

/** The one screen that `computer` stands for. Beside that tool, OpenAI refuses a second image in the user's messages. */
export function computerFor({ computerUse }: Settings, { tools, messages }: ModelRequest): Screen | undefined {
  const [screen] = computerUse && !hasName(tools, [COMPUTER.type]) ? screensOf(tools) : [];
  const images = screen ? messages.flatMap((message) => (message.role === "user" && message.images) || []) : [];
  return images.length > 1 ? undefined : screen;
}

/** The actions of a `computer_call`, each of which is one call of ours. With none, it asks for a screenshot. */
export function actionsOf({ actions, action }: JsonObject): JsonObject[] {
  if (Array.isArray(actions) && actions.length > 0) return actions.map(objectOf);
  return [action ? objectOf(action) : { type: "screenshot" }];
}

/** The last action brings the screenshot. A safety check is about the whole batch, so each action that does more than look asks. */
export function translateBatch(item: JsonObject, screen: Screen | undefined): Call[] {
  const actions = actionsOf(item);
  const checks = objectsOf(item.pending_safety_checks).map(({ message, code }) => textOf(message) || textOf(code));
  const acting = actions.filter(({ type }) => type !== "screenshot" && type !== "wait");
  const asking = checks.length === 0 ? [] : acting.length > 0 ? acting : actions.slice(0, 1);
  return actions.map((action, index) => {
    const { type, ...input } = action;
    const asides = {
      ...(asking.includes(action) && { caution: cautionOf(checks.join(" ")) }),
      ...(index === actions.length - 1 && { screenshot: true }),
    };
    const call = translate(
      COMPUTER.type,
      { name: textOf(type), arguments: JSON.stringify(input) },
      ACTIONS,
      screen,
      asides,
    );
    return index === 0 ? { providerId: textOf(item.call_id), ...call } : call;
  });
}

/** For a request that does not declare `computer`: a turn that used it, as plain calls and results. */
export const withoutComputer = memoize((message: Message): Message =>
  message.role === "results" && message.to.native?.pictures
    ? { ...message, to: { ...message.to, native: undefined } }
    : message,
);
