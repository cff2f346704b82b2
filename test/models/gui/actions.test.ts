import { describe, expect, test } from "vitest";
import { BROWSER_MEMBERS, COMPUTER_MEMBERS } from "../../../src/models/anthropic/members.ts";
import { CURRENT_ACTIONS, OLDER_ACTIONS } from "../../../src/models/google/actions.ts";
import { messageBlocks } from "../harness.ts";
import { ANTHROPIC, GEMINI, OPENAI, play, recording, stage } from "./support.ts";

const at = { x: 30, y: 40 };
const coordinate = [30, 40];
const point = { type: "coordinate", ...at };
const ref = { type: "ref", ref: "e7" };
const region = [1, 2, 300, 400];

/** Each row is a native action, its input, our action, and the input of that. */
const COMPUTER = [
  ["screenshot", {}, "screenshot", {}],
  ["zoom", { region }, "screenshot", { region }],
  ["cursor_position", {}, "move", {}],
  ["mouse_move", { coordinate }, "move", at],
  ["left_click", { coordinate, text: "ctrl+shift" }, "click", { ...at, modifiers: "ctrl+shift" }],
  ["left_click", { coordinate: null, text: null }, "click", {}],
  ["right_click", { coordinate }, "click", { ...at, button: "right" }],
  ["middle_click", { coordinate }, "click", { ...at, button: "middle" }],
  ["double_click", { coordinate }, "click", { ...at, count: 2 }],
  ["triple_click", { coordinate }, "click", { ...at, count: 3 }],
  ["left_mouse_down", {}, "mouse", { state: "down" }],
  ["left_mouse_up", {}, "mouse", { state: "up" }],
  [
    "left_click_drag",
    { start_coordinate: [1, 2], coordinate, text: "alt" },
    "drag",
    { path: [{ x: 1, y: 2 }, at], modifiers: "alt" },
  ],
  [
    "scroll",
    { coordinate, scroll_direction: "up", scroll_amount: 2, text: "ctrl" },
    "scroll",
    { ...at, dy: -200, modifiers: "ctrl" },
  ],
  ["scroll", { scroll_direction: "right", scroll_amount: 5 }, "scroll", { dx: 500 }],
  ["type", { text: "é😀\n" }, "type", { text: "é😀\n" }],
  ["key", { text: "Page_Down", repeat: 3 }, "key", { keys: "Page_Down", repeat: 3 }],
  ["hold_key", { text: "shift", duration: 1.5 }, "key", { keys: "shift", holdSeconds: 1.5 }],
  ["wait", { duration: 2 }, "wait", { seconds: 2 }],
];

const BROWSER = [
  ["navigate", { url: "back", tab_id: "t2" }, "navigate", { url: "back", tab: "t2" }],
  ["screenshot", { tab_id: null }, "screenshot", {}],
  ["zoom", { region }, "screenshot", { region }],
  ["get_page_text", {}, "text", {}],
  [
    "read_page",
    { filter: "interactive", depth: 4, ref: "e7" },
    "snapshot",
    { interactiveOnly: true, depth: 4, ref: "e7" },
  ],
  ["read_page", { filter: "all" }, "snapshot", {}],
  ["find", { query: "search bar" }, "snapshot", { query: "search bar" }],
  ["left_click", { target: ref, modifiers: "shift" }, "click", { ref: "e7", modifiers: "shift" }],
  ["right_click", { target: point }, "click", { ...at, button: "right" }],
  ["middle_click", { target: point }, "click", { ...at, button: "middle" }],
  ["double_click", { target: point }, "click", { ...at, count: 2 }],
  ["triple_click", { target: ref }, "click", { ref: "e7", count: 3 }],
  ["hover", { target: ref }, "move", { ref: "e7" }],
  ["mouse_move", { target: point }, "move", at],
  ["left_mouse_down", { target: point }, "mouse", { ...at, state: "down" }],
  ["left_mouse_up", { target: point }, "mouse", { ...at, state: "up" }],
  ["left_click_drag", { from: { ...point, x: 1 }, target: point }, "drag", { path: [{ x: 1, y: 40 }, at] }],
  ["scroll", { target: point, scroll_direction: "down" }, "scroll", { ...at, dy: 300 }],
  ["scroll", { target: point, scroll_direction: "left", scroll_amount: 1 }, "scroll", { ...at, dx: -100 }],
  ["scroll_to", { target: ref }, "scroll", { ref: "e7" }],
  ["type", { text: "a" }, "type", { text: "a" }],
  ["key", { text: "ctrl+a Delete" }, "key", { keys: "ctrl+a Delete" }],
  ["hold_key", { text: "a", duration: 1 }, "key", { keys: "a", holdSeconds: 1 }],
  ["wait", { duration: 1 }, "wait", { seconds: 1 }],
  ["form_input", { target: ref, value: false }, "fill", { ref: "e7", value: false }],
  ["file_upload", { target: ref, paths: ["a.csv"] }, "upload", { ref: "e7", paths: ["a.csv"] }],
  ["new_tab", {}, "tabs", { action: "new" }],
  ["list_tabs", {}, "tabs", { action: "list" }],
  ["switch_tab", { tab_id: "t2" }, "tabs", { action: "switch", tab: "t2" }],
  ["close_tab", { tab_id: "t2" }, "tabs", { action: "close", tab: "t2" }],
];

const RESPONSES = [
  ["click", { ...at, button: "left", keys: null }, "click", { ...at, button: "left" }],
  [
    "click",
    { ...at, button: "right", keys: ["CTRL", "SHIFT"] },
    "click",
    { ...at, button: "right", modifiers: "ctrl+shift" },
  ],
  ["click", { ...at, button: "wheel" }, "click", { ...at, button: "middle" }],
  ["click", { ...at, button: "back" }, "navigate", { url: "back" }],
  ["click", { ...at, button: "forward" }, "navigate", { url: "forward" }],
  ["double_click", { ...at, keys: [] }, "click", { ...at, count: 2 }],
  ["drag", { path: [at, { x: 5, y: 6 }, { x: 7, y: 8 }] }, "drag", { path: [at, { x: 5, y: 6 }, { x: 7, y: 8 }] }],
  ["keypress", { keys: ["CTRL", "A"] }, "key", { keys: "ctrl+a" }],
  ["keypress", { keys: ["CTRL", "+"] }, "key", { keys: "ctrl+plus" }],
  ["move", { ...at, keys: null }, "move", at],
  ["scroll", { ...at, scroll_x: -5, scroll_y: 250 }, "scroll", { ...at, dx: -5, dy: 250 }],
  ["type", { text: "é😀" }, "type", { text: "é😀" }],
  ["wait", {}, "wait", { seconds: 2 }],
  ["screenshot", {}, "screenshot", {}],
];

const [step, pixel] = [
  { x: 500, y: 250 },
  { x: 640, y: 180 },
];
const corner = { x: 1278, y: 719 };
const EITHER_GEMINI = [
  ["navigate", { url: "shop.test" }, "navigate", { url: "shop.test" }],
  ["go_back", {}, "navigate", { url: "back" }],
  ["go_forward", {}, "navigate", { url: "forward" }],
  ["drag_and_drop", { ...step, destination_x: 999, destination_y: 999 }, "drag", { path: [pixel, corner] }],
];
const CURRENT_GEMINI = [
  ...EITHER_GEMINI,
  ["click", { ...step, intent: "Open it", safety_decision: { decision: "regular" } }, "click", pixel],
  ["double_click", step, "click", { ...pixel, count: 2 }],
  ["triple_click", step, "click", { ...pixel, count: 3 }],
  ["middle_click", step, "click", { ...pixel, button: "middle" }],
  ["right_click", { x: 0, y: 0 }, "click", { x: 0, y: 0, button: "right" }],
  ["mouse_down", step, "mouse", { ...pixel, state: "down" }],
  ["mouse_up", step, "mouse", { ...pixel, state: "up" }],
  ["move", step, "move", pixel],
  ["type", { text: "a", press_enter: true }, "type", { text: "a", submit: true }],
  ["scroll", { ...step, direction: "down" }, "scroll", { ...pixel, dy: 300 }],
  ["scroll", { ...step, direction: "left", magnitude: 500 }, "scroll", { ...pixel, dx: -640 }],
  ["scroll", { ...step, direction: "up", magnitude_in_pixels: 500 }, "scroll", { ...pixel, dy: -500 }],
  ["drag_and_drop", { start_x: 500, start_y: 250, end_x: 999, end_y: 999 }, "drag", { path: [pixel, corner] }],
  ["hotkey", { keys: ["Control", "C"] }, "key", { keys: "control+c" }],
  ["press_key", { key: " " }, "key", { keys: "space" }],
  ["key_down", { key: "Shift" }, "key", { keys: "Shift", state: "down" }],
  ["key_up", { key: "Shift" }, "key", { keys: "Shift", state: "up" }],
  ["wait", {}, "wait", { seconds: 1 }],
  ["take_screenshot", {}, "screenshot", {}],
];
const OLDER_GEMINI = [
  ...EITHER_GEMINI,
  ["open_web_browser", {}, "screenshot", {}],
  ["click_at", step, "click", pixel],
  ["hover_at", step, "move", pixel],
  ["type_text_at", { ...step, text: "a" }, "type", { ...pixel, text: "a", clear: true }],
  [
    "type_text_at",
    { ...step, text: "a", press_enter: true, clear_before_typing: false },
    "type",
    { ...pixel, text: "a", submit: true },
  ],
  ["scroll_at", { ...step, direction: "down" }, "scroll", { ...pixel, dy: 576 }],
  ["scroll_document", { direction: "right" }, "scroll", { dx: 1024 }],
  ["key_combination", { keys: "Control++" }, "key", { keys: "control+plus" }],
  ["wait_5_seconds", {}, "wait", { seconds: 5 }],
];

/** What reached the screens, as the gate started it. */
async function started(provider, calls, kinds = ["browser"]) {
  const screens = kinds.map((kind) => recording(kind));
  const { fake, open } = await stage(provider, [{ calls }, "ok"], { tools: screens.map(({ tools }) => tools) });
  const runtime = await open();
  expect(await runtime.run("a", "Go")).toMatchObject({ status: "done" });
  const events = (await runtime.audit.events("last")).filter(({ type }) => type === "call.started");
  expect([fake.refusals, screens.flatMap(({ steps }) => steps).length]).toEqual([[], events.length]);
  return events.map(({ tool, input }) => [tool, { ...input, on: undefined }]);
}

const wanted = (kind, rows, asides = {}) =>
  rows.map(([, , action, input]) => [`${kind}_${action}`, { ...input, ...(action !== "screenshot" && asides) }]);
const namesOf = (rows) => new Set(rows.map(([name]) => name));

describe("every native action reaches ours", () => {
  test("Anthropic's two toolsets, in one reply", async () => {
    const members = (toolset, rows) => rows.map(([tool, input]) => ({ toolset, tool, input }));
    const calls = [...members("computer", COMPUTER), ...members("browser", BROWSER)];
    expect(await started(ANTHROPIC, calls, ["desktop", "browser"])).toEqual([
      ...wanted("desktop", COMPUTER),
      ...wanted("browser", BROWSER),
    ]);
    expect(namesOf(COMPUTER)).toEqual(new Set(Object.keys(COMPUTER_MEMBERS)));
    expect(namesOf(BROWSER)).toEqual(new Set(Object.keys(BROWSER_MEMBERS)));
  });

  test("OpenAI's batch, its older single action, and a call with neither", async () => {
    const inputs = [
      { actions: RESPONSES.map(([type, input]) => ({ type, ...input })) },
      { action: { type: "move", ...at } },
      {},
    ];
    expect(
      await started(
        OPENAI,
        inputs.map((input) => ({ tool: "computer", input })),
      ),
    ).toEqual([
      ...wanted("browser", RESPONSES),
      ["browser_move", { ...at, screenshot: true }],
      ["browser_screenshot", {}],
    ]);
  });

  test.each([
    ["gemini-3.8-flash", CURRENT_GEMINI, CURRENT_ACTIONS],
    ["gemini-2.5-computer-use-preview-10-2025", OLDER_GEMINI, OLDER_ACTIONS],
  ])("%s", async (model, rows, actions) => {
    const calls = rows.map(([tool, input]) => ({ tool, input }));
    expect(await started({ ...GEMINI, model }, calls)).toEqual(wanted("browser", rows, { screenshot: true }));
    expect(namesOf(rows)).toEqual(new Set(Object.keys(actions)));
  });

  test.each([
    [OPENAI.api, OPENAI, { x: 640, y: 36, button: "left" }],
    [GEMINI.api, GEMINI, { x: 640, y: 36 }],
  ])("%s has one screen: the desktop, with the browser as functions", async (_, provider, click) => {
    const calls = [...provider.batch([640]), { tool: "browser_click", input: { ref: "e7" } }];
    expect(await started(provider, calls, ["browser", "desktop"])).toEqual([
      ["desktop_click", { ...click, screenshot: true }],
      ["browser_click", { ref: "e7" }],
    ]);
  });
});

const member = (toolset, tool, input) => ({ toolset, tool, input });
const action = (each) => ({ tool: "computer", input: { actions: [each] } });

test.each([
  ["`coordinate` must be a list of 2 numbers", ANTHROPIC, member("computer", "left_click", { coordinate: [1] })],
  ["`target` is not supported", ANTHROPIC, member("computer", "left_click", { target: point })],
  ["`caution` is not supported", ANTHROPIC, member("computer", "type", { text: "a", caution: "" })],
  ["direction must be", ANTHROPIC, member("computer", "scroll", { scroll_direction: "in", scroll_amount: 1 })],
  ["appears twice", ANTHROPIC, { toolset: "computer", tool: "type", arguments: '{"text":"a","text":"b"}' }],
  ["no keys can be held", OPENAI, action({ type: "move", ...at, keys: ["SHIFT"] })],
  ["this desktop has no such action", OPENAI, action({ type: "click", ...at, button: "back" })],
  ["no such action", OPENAI, action({ type: "constructor" })],
  ["each key must be given by itself", OPENAI, action({ type: "keypress", keys: ["a Enter"] })],
  ["`x` must be from 0 to 999", GEMINI, { tool: "click", input: { x: 1200, y: 5 } }],
  ["this desktop has no such action", GEMINI, { tool: "go_back" }],
  [
    "its safety check blocks it",
    GEMINI,
    { tool: "click", input: { ...step, safety_decision: { decision: "blocked" } } },
  ],
])("nothing runs, nor does what follows, and the model is told: %s", async (why, provider, call) => {
  const { tools, steps } = recording("desktop");
  const { told } = await play(provider, [call, { tool: "desktop_wait" }], tools);
  expect(steps).toEqual([]);
  expect(told).toEqual([expect.stringContaining(why), expect.stringContaining("Not executed")]);
});

test("a member that is turned off, or of a toolset that is not on offer, runs nothing", async () => {
  const use = (id, toolset_name, name) => ({ type: "tool_use", id, toolset_name, name, input: { text: "1" } });
  const events = messageBlocks([use("a", "browser", "javascript_exec"), use("b", "computer", "type")], "tool_use");
  const { tools, steps } = recording("browser");
  const { fake, open } = await stage(ANTHROPIC, [{ events }, "ok"], { tools });
  expect((await (await open()).run("a", "Go")).status).toBe("done");
  expect(steps).toEqual([]);
  expect(fake.requests[1].body.messages[2].content).toMatchObject([
    { toolset_name: "browser", is_error: true, content: expect.stringContaining("no such action") },
    { toolset_name: "computer", is_error: true, content: expect.stringContaining("not on offer") },
  ]);
});
