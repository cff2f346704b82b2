import type { BrowserMemberName, ComputerMemberName } from "@anthropic-ai/sdk/resources/messages";
import { type MouseButton, PIXELS_PER_NOTCH, type Spot } from "../../core/gui.ts";
import { type Arguments, Untranslatable } from "../gui/arguments.ts";
import { type Reader, towards } from "../gui/translate.ts";

// The members of Anthropic's two toolsets, as our actions. Many share a name and differ in their input.

export const UNSUPPORTED = ["javascript_exec", "read_console", "read_network"] as const satisfies BrowserMemberName[];
const DEFAULT_NOTCHES = 3;

const SHARED = {
  screenshot: () => ({ does: "screenshot" }),
  zoom: (given) => ({ does: "screenshot", region: given.numbers("region", 4) }),
  type: (given) => ({ does: "type", text: given.text("text") }),
  key: (given) => ({ does: "key", keys: given.text("text"), repeat: given.optional("number", "repeat") }),
  hold_key: (given) => ({ does: "key", keys: given.text("text"), holdSeconds: given.number("duration") }),
  wait: (given) => ({ does: "wait", seconds: given.number("duration") }),
} satisfies Record<string, Reader>;

function clicks(place: (given: Arguments) => Spot & { modifiers?: string }) {
  const click =
    (how: { button?: MouseButton; count?: number }): Reader =>
    (given) => ({ does: "click", ...place(given), ...how });
  return {
    left_click: click({}),
    right_click: click({ button: "right" }),
    middle_click: click({ button: "middle" }),
    double_click: click({ count: 2 }),
    triple_click: click({ count: 3 }),
  };
}

function wheel(given: Arguments, notches: number) {
  if (notches < 0) throw new Untranslatable("`scroll_amount` cannot be negative");
  return towards(given.text("scroll_direction"), () => notches * PIXELS_PER_NOTCH);
}

function point(given: Arguments, name = "coordinate"): Spot {
  const [x, y] = given.numbers(name, 2);
  return { x, y };
}

/** With no `coordinate` it is where the pointer is. `text` names the keys to hold. */
function pointer(given: Arguments) {
  return { ...(given.has("coordinate") && point(given)), modifiers: given.optional("text", "text") || undefined };
}

export const COMPUTER_MEMBERS: Record<ComputerMemberName, Reader> = {
  ...SHARED,
  ...clicks(pointer),
  cursor_position: () => ({ does: "move" }),
  mouse_move: (given) => ({ does: "move", ...point(given) }),
  left_mouse_down: () => ({ does: "mouse", state: "down" }),
  left_mouse_up: () => ({ does: "mouse", state: "up" }),
  left_click_drag: (given) => ({
    does: "drag",
    path: [point(given, "start_coordinate"), point(given)],
    modifiers: given.optional("text", "text") || undefined,
  }),
  scroll: (given) => ({ does: "scroll", ...pointer(given), ...wheel(given, given.number("scroll_amount")) }),
};

function target(given: Arguments, name = "target"): Spot {
  return given.object(name, (inner) => {
    const type = inner.text("type");
    if (type === "ref") return { ref: inner.text("ref") };
    if (type === "coordinate") return { x: inner.number("x"), y: inner.number("y") };
    throw new Untranslatable(`\`${name}\` must be a ref or a coordinate`);
  });
}

function element(given: Arguments): { ref: string } {
  const { ref } = target(given);
  if (ref === undefined) throw new Untranslatable("`target` must be a ref");
  return { ref };
}

function isInteractiveOnly(given: Arguments): true | undefined {
  const filter = given.optional("text", "filter") ?? "all";
  if (filter !== "all" && filter !== "interactive") throw new Untranslatable("`filter` must be all or interactive");
  return filter === "interactive" || undefined;
}

const BROWSER = {
  ...SHARED,
  ...clicks((given) => ({ ...target(given), modifiers: given.optional("text", "modifiers") || undefined })),
  navigate: (given) => ({ does: "navigate", url: given.text("url") }),
  get_page_text: () => ({ does: "text" }),
  read_page: (given) => ({
    does: "snapshot",
    ref: given.optional("text", "ref"),
    depth: given.optional("number", "depth"),
    interactiveOnly: isInteractiveOnly(given),
  }),
  find: (given) => ({ does: "snapshot", query: given.text("query") }),
  hover: (given) => ({ does: "move", ...target(given) }),
  mouse_move: (given) => ({ does: "move", ...target(given) }),
  left_mouse_down: (given) => ({ does: "mouse", ...target(given), state: "down" }),
  left_mouse_up: (given) => ({ does: "mouse", ...target(given), state: "up" }),
  left_click_drag: (given) => ({ does: "drag", path: [target(given, "from"), target(given)] }),
  scroll: (given) => ({
    does: "scroll",
    ...target(given),
    ...wheel(given, given.optional("number", "scroll_amount") ?? DEFAULT_NOTCHES),
  }),
  scroll_to: (given) => ({ does: "scroll", ...element(given) }),
  form_input: (given) => ({
    does: "fill",
    ...element(given),
    value: given.read("value", "text, a number, true or false", (value) => typeof value !== "object"),
  }),
  file_upload(given) {
    if (given.optional("texts", "document_ids")?.length)
      throw new Untranslatable("there are no staged documents, so give `paths` in the workspace");
    return { does: "upload", ...element(given), paths: given.texts("paths") };
  },
  switch_tab: (given) => ({ does: "tabs", action: "switch", tab: given.text("tab_id") }),
  close_tab: (given) => ({ does: "tabs", action: "close", tab: given.text("tab_id") }),
  new_tab: () => ({ does: "tabs", action: "new" }),
  list_tabs: () => ({ does: "tabs", action: "list" }),
} satisfies Record<Exclude<BrowserMemberName, (typeof UNSUPPORTED)[number]>, Reader>;

/** Each may name the tab to act in. */
export const BROWSER_MEMBERS = Object.fromEntries(
  Object.entries<Reader>(BROWSER).map(([name, read]): [string, Reader] => [
    name,
    (given, screen) => ({ ...read(given, screen), ...(given.has("tab_id") && { tab: given.text("tab_id") }) }),
  ]),
);
