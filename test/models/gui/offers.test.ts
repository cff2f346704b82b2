import { describe, expect, test } from "vitest";
import { loadModel } from "../../../src/models/providers.ts";
import { spy } from "../../support/runs.ts";
import { ask, bodyFor, HELLO, toolsOf } from "../harness.ts";
import { ANTHROPIC, GEMINI, OPENAI, play, PROVIDERS, recording, stage } from "./support.ts";

const definitionsOf = (tools) =>
  Object.entries(tools).map(([name, { description, inputSchema, shape, screen }]) => ({
    name,
    description,
    inputSchema,
    shape,
    screen,
  }));
const [browser, desktop] = [recording("browser").tools, recording("desktop").tools];
const nativesIn = ({ tools }) =>
  tools.flatMap(({ type, computerUse }) => computerUse?.environment ?? (/computer|toolset/.test(type) ? type : []));

test.each([
  ["anthropic/claude-sonnet-5-5", {}, ["computer_toolset_20260801", "browser_toolset_20260801"]],
  ["anthropic/claude-opus-4-7", {}, []],
  ["anthropic/claude-sonnet-5-5", { computerUse: false }, []],
  ["anthropic/claude-sonnet-5-5", { images: false }, []],
  ["openai/gpt-6.1-sol", {}, ["computer"]],
  ["openai/gpt-5.2", {}, []],
  ["openai/gpt-5.4-nano", {}, []],
  ["openai/gpt-5.2", { computerUse: true }, ["computer"]],
  ["google/gemini-3.8-flash", {}, ["ENVIRONMENT_DESKTOP"]],
  ["google/gemini-3-flash-preview", {}, ["ENVIRONMENT_BROWSER"]],
  ["google/gemini-3.5-flash-lite", {}, []],
  ["google/gemini-2.5-pro", {}, []],
  ["openrouter/anthropic/claude-sonnet-5.5", { computerUse: true }, []],
])("%s with %j is offered %j", async (id, config, wanted) => {
  const [provider, ...name] = id.split("/");
  const request = { ...HELLO, tools: definitionsOf({ ...browser, ...desktop }) };
  expect(nativesIn(await bodyFor(id, { [provider]: { models: { [name.join("/")]: config } } }, request))).toEqual(
    wanted,
  );
});

describe.each(PROVIDERS)("$api", (provider) => {
  const { browser_drag: _, ...partial } = browser;
  const taken = { anthropic: "browser", "openai-responses": "computer", google: "click" }[provider.api];

  test.each([
    ["another server has the model", browser, { config: { computerUse: undefined } }, provider === GEMINI],
    ["an action is missing", partial, {}, false],
    ["an action has two tools", { ...browser, other: browser.browser_click }, {}, false],
    ["a name is taken", { ...browser, [taken]: spy() }, {}, false],
  ])("when %s", async (__, tools, options, isNative) => {
    const { fake, told } = await play(provider, [{ tool: "browser_click", input: { ref: "e1" } }], tools, options);
    expect([nativesIn(fake.requests[0].body).length > 0, told]).toEqual([isNative, ["Did click."]]);
    expect(toolsOf(fake).map(({ name }) => name)).toEqual(expect.arrayContaining(Object.keys(tools)));
  });

  test("what the native tool cannot do stays on offer beside it", async () => {
    const { fake } = await play(provider, provider.look, browser);
    const rest = ["dialog", "download", "fill", "key", "snapshot", "text", "type", "wait"].map(
      (action) => `browser_${action}`,
    );
    const names = toolsOf(fake).flatMap(({ name }) => name ?? []);
    expect(names).toEqual(provider === ANTHROPIC ? rest : Object.keys(browser).toSorted());
  });
});

test("Anthropic is told which members we cannot do", async () => {
  const { browser_upload: _, ...tools } = browser;
  const configsFor = async (given) => (await play(ANTHROPIC, ANTHROPIC.look, given)).sent.body.tools[0].configs;
  const off = { enabled: false };
  expect(await configsFor(tools)).toEqual({
    javascript_exec: off,
    read_console: off,
    read_network: off,
    file_upload: off,
  });
  expect((await configsFor(browser)).file_upload).toEqual({ enabled: true });
});

test("Anthropic is asked to clear old results beside its toolsets", async () => {
  const body = await bodyFor("anthropic/claude-sonnet-5-5", {}, { ...HELLO, tools: definitionsOf(desktop) });
  expect(body).toMatchObject({ context_management: { edits: [{ type: "clear_tool_uses_20250919" }] } });
  expect(nativesIn(body)).toEqual(["computer_toolset_20260801"]);
});

test("Gemini is told that our functions take pixels", async () => {
  const { fake } = await play(GEMINI, GEMINI.look, browser);
  expect(toolsOf(fake).find(({ name }) => name === "browser_click").description).toContain("pixels of a 1280x720");
});

test("a toolset that comes after signed thinking is appended", async () => {
  const { fake } = await stage(ANTHROPIC, [{ reasoning: "Plan.", text: "a" }, { calls: ANTHROPIC.look }], {});
  const claude = await loadModel(`fake/${ANTHROPIC.model}`, { fake: fake.provider }, {});
  const [before, after] = [definitionsOf(desktop), definitionsOf(browser)];
  const { native } = await ask(claude, { ...HELLO, tools: before });
  const more = [
    { role: "assistant", text: "a", calls: [], native },
    { role: "user", text: "More" },
    { role: "tools", before, after },
  ];
  const { calls } = await ask(claude, { ...HELLO, messages: [...HELLO.messages, ...more], tools: after });
  expect(calls).toMatchObject([{ name: "browser_screenshot" }]);
});

describe("the fakes refuse", () => {
  const lastTurn = (body) => body.messages.at(-1).content;
  const output = (body) => body.input.find(({ type }) => type === "computer_call_output");
  const response = (body) => body.contents.at(-1).parts[0].functionResponse;
  const decision = { decision: "require_confirmation" };

  test.each([
    {
      ...ANTHROPIC,
      faults: [
        ["`toolset_name` of its call", (body) => delete lastTurn(body)[0].toolset_name],
        ["cannot have a `browser_state`", (body) => (lastTurn(body)[0].is_error = true)],
        ["exactly one active tab", (body) => (lastTurn(body)[0].content[2].tabs[1].active = true)],
        ["exactly one active tab", (body) => delete lastTurn(body)[0].content[2].tabs[0].active],
        ["empty `state_changes`", (body) => (lastTurn(body)[0].content[2].state_changes = [])],
        ["one line", (body) => (lastTurn(body)[0].content[2].tabs[0].title = "a\nb")],
        ["and nothing else", (body) => (body.messages[1].content[1].name = "list_tabs")],
        ["takes no `name`", (body) => (body.tools[0].name = "browser")],
        ["has no member", (body) => (body.tools[0].configs.fly = {})],
        ["Two tools are named `browser`", (body) => (body.tools[1].name = "browser")],
        ["Too many images", (body) => lastTurn(body).push(...Array(100).fill(lastTurn(body)[0].content[1]))],
      ],
    },
    {
      ...OPENAI,
      faults: [
        ["No result follows", (body) => body.input.splice(body.input.indexOf(output(body)), 1)],
        ["must be a screenshot", (body) => (output(body).output = "Done.")],
        ["must acknowledge", (body) => (body.input[2].pending_safety_checks = [{ id: "a" }])],
        ["must acknowledge", (body) => (output(body).acknowledged_safety_checks = [{ id: "a" }])],
        ["needs the `computer` tool", (body) => body.tools.shift()],
        [
          "multiple image inputs",
          (body) =>
            (body.input[0].content = [1, 2].map(() => ({
              type: "input_image",
              image_url: output(body).output.image_url,
            }))),
        ],
      ],
    },
    {
      ...GEMINI,
      faults: [
        ["must have the `url`", (body) => delete response(body).response.url],
        ["must have a screenshot", (body) => delete response(body).parts],
        ["must acknowledge", (body) => (body.contents[1].parts[0].functionCall.args.safety_decision = decision)],
        ["does not have", (body) => (response(body).response.safety_acknowledgement = "true")],
        ["name of a predefined one", (body) => (body.tools[1].functionDeclarations[0].name = "click")],
        ["larger than", (body) => (body.labels = { a: "a".repeat(20_000_000) })],
      ],
    },
  ])("what $api would", async ({ faults, ...provider }) => {
    const { fake, sent } = await play(provider, provider.look, browser);
    for (const [, spoil] of faults) {
      const body = JSON.parse(sent.text);
      spoil(body);
      const headers = { "anthropic-version": "any" };
      await (await fetch(new URL(sent.path, fake.url), { method: "POST", body: JSON.stringify(body), headers })).text();
    }
    expect(fake.refusals).toEqual(faults.map(([reason]) => expect.stringContaining(reason)));
  });
});
