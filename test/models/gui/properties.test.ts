import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stateBlock } from "../../../src/models/anthropic/browser-state.ts";
import { BROWSER_MEMBERS, COMPUTER_MEMBERS } from "../../../src/models/anthropic/members.ts";
import { translateMember } from "../../../src/models/anthropic/toolsets.ts";
import { CURRENT_ACTIONS, OLDER_ACTIONS } from "../../../src/models/google/actions.ts";
import { translateCall } from "../../../src/models/google/computer.ts";
import { screensOf } from "../../../src/models/gui/screens.ts";
import { actionsOf, translateBatch } from "../../../src/models/openai-responses/computer.ts";
import { checkMemberResults } from "../../../src/testing/fakes/anthropic-toolsets.ts";
import { recording } from "./support.ts";

const seeded = { seed: 10, numRuns: 400 };
const tools = ["desktop", "browser"].flatMap((kind) =>
  Object.entries(recording(kind).tools).map(([name, tool]) => ({ ...tool, name })),
);
const screens = screensOf(tools);
const browser = screens[1];

const FIELDS =
  "x y coordinate start_coordinate text keys key button path target region duration direction magnitude scroll_x scroll_y scroll_direction scroll_amount tab_id url".split(
    " ",
  );
const small = fc.integer({ min: -5, max: 1100 });
const value = fc.oneof(
  small,
  fc.constantFrom("up", "left", "a"),
  fc.array(small, { maxLength: 4 }),
  fc.jsonValue({ maxDepth: 1 }),
);
const input = fc.dictionary(fc.constantFrom(...FIELDS), value, { maxKeys: 3 });
const RESPONSES = ["click", "double_click", "drag", "keypress", "move", "screenshot", "scroll", "type", "wait"];

test("a step of the grid lands in its own thousandth of any screen", async () => {
  const [step, side] = [fc.integer({ min: 0, max: 999 }), fc.integer({ min: 1, max: 2000 })];
  await fc.assert(
    fc.asyncProperty(step, step, side, side, async (x, y, width, height) => {
      const call = translateCall(
        { name: "click", arguments: JSON.stringify({ x, y }) },
        { ...browser, size: { width, height } },
        tools,
      );
      const pixel = JSON.parse(call.arguments);
      for (const [given, got, length] of [
        [x, pixel.x, width],
        [y, pixel.y, height],
      ]) {
        expect(Number.isInteger(got) && got >= 0 && got < length).toBe(true);
        expect(got * 1000 <= given * length && given * length < (got + 1) * 1000).toBe(true);
      }
    }),
    seeded,
  );
});

test.each([
  ["computer", Object.keys(COMPUTER_MEMBERS), (call) => translateMember("computer", call, screens)],
  ["browser", Object.keys(BROWSER_MEMBERS), (call) => translateMember("browser", call, screens)],
  [
    "OpenAI",
    RESPONSES,
    (call) => translateBatch({ actions: [{ ...JSON.parse(call.arguments), type: call.name }] }, browser)[0],
  ],
  ["Gemini", Object.keys({ ...CURRENT_ACTIONS, ...OLDER_ACTIONS }), (call) => translateCall(call, browser, tools)],
])(
  "%s: any input is a call of ours or names no tool, and a stray argument is never passed over",
  async (_, names, translate) => {
    let translated = 0;
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...names),
        input,
        fc.constantFrom("credential", "on", "screenshot", "expect"),
        async (name, given, stray) => {
          const call = translate({ name, arguments: JSON.stringify(given) });
          const tool = tools.find((each) => each.name === call.name);
          expect(tool === undefined).toBe(call.problem !== undefined);
          if (!tool) return;
          translated++;
          expect(Object.keys(tool.inputSchema.properties)).toEqual(
            expect.arrayContaining(Object.keys(JSON.parse(call.arguments))),
          );
          expect(translate({ name, arguments: JSON.stringify({ ...given, [stray]: "a" }) }).problem).toContain(stray);
        },
      ),
      seeded,
    );
    expect(translated).toBeGreaterThan(5);
  },
);

test("a batch is one call for each action, and under a safety check none acts without a caution", async () => {
  const action = fc.oneof(
    fc.constantFrom({ type: "wait" }, { type: "screenshot" }, { type: "type", text: "a" }).map((each) => ({ ...each })),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const check = fc.record({ id: fc.string(), message: fc.option(fc.string({ unit: "binary" })) });
  await fc.assert(
    fc.asyncProperty(fc.array(action, { maxLength: 4 }), check, async (actions, pending) => {
      const item = { call_id: "a", actions, pending_safety_checks: [pending] };
      const calls = translateBatch(item, browser);
      expect(calls).toHaveLength(actionsOf(item).length);
      const asks = (call) => call.problem !== undefined || Boolean(JSON.parse(call.arguments).caution);
      expect(calls.some(asks) && calls.filter(({ name }) => name === "browser_type").every(asks)).toBe(true);
    }),
    seeded,
  );
});

test("whatever a page calls itself, its browser_state is accepted", async () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("a\n\u2028b", "\ud800", "😀".repeat(3000)));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ title: text, url: text }), { minLength: 1, maxLength: 3 }),
      fc.constantFrom("new_tab", "find"),
      async (pages, name) => {
        const tabs = pages.map((page, index) => ({ ...page, id: `t${index}`, isActive: index === 0 }));
        const state = stateBlock({ tabs, changes: [{ type: "tab-opened", tab: "t2" }] }, name, "a");
        const shared = { toolset_name: "browser", name };
        checkMemberResults([
          {
            content: [
              { type: "tool_use", id: "a", ...shared },
              { type: "tool_result", tool_use_id: "a", ...shared, content: [state] },
            ],
          },
        ]);
        expect(state.tabs.every(({ title, url }) => (title + " " + url).isWellFormed())).toBe(true);
      },
    ),
    seeded,
  );
});
