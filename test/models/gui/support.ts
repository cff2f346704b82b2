import { onTestFinished } from "vitest";
import { ToolError, ToolResult } from "../../../src/index.ts";
import { BLANK_IMAGE } from "../../../src/models/gui/blank.ts";
import { fakeAnthropic, fakeGemini, fakeOpenAiResponses } from "../../../src/testing/fakes/index.ts";
import { ASIDES, browserForms } from "../../../src/tools/browser/forms.ts";
import { commonForms } from "../../../src/tools/gui/actions.ts";
import { Sessions } from "../../../src/tools/gui/sessions.ts";
import { guiTools } from "../../../src/tools/gui/toolset.ts";
import { runtimeOn } from "../harness.ts";

export const SIZE = { width: 1280, height: 720 };
export const PAGE = "https://shop.test/orders";
export const TABS = [
  { id: "t1", title: "Orders", url: PAGE, isActive: true },
  { id: "t2", title: "Help", url: "https://shop.test/help", isActive: false },
];

/** A PNG that is told apart from the others by what follows its end. */
export function shot(n, bytes = 0) {
  const data = Buffer.concat([Buffer.from(BLANK_IMAGE.data, "base64"), Buffer.from(`shot ${n}`), Buffer.alloc(bytes)]);
  return { mediaType: "image/png", data: data.toString("base64") };
}

/** The tools of a screen that only keeps what it is asked to do, in `steps`. Typing "fail" fails. */
export function recording(kind, { state = { url: PAGE, tabs: TABS }, picture = shot } = {}) {
  const steps = [];
  const surface = {
    isOver: false,
    close: async () => {},
    inspect: async ({ x = null }) => ({ on: { x } }),
    preview: async () => ({ screenshot: { ...picture(0), ...SIZE } }),
    async act(step) {
      if (step.text === "fail") throw new ToolError("The field is gone.", { kind: "input" });
      const images = step.screenshot || step.action === "screenshot" ? [picture(steps.length + 1)] : [];
      steps.push(step);
      return new ToolResult(kind === "browser" ? state : null, `Did ${step.action}.`, images);
    },
  };
  const tools = guiTools({
    kind,
    forms: kind === "browser" ? browserForms({}) : commonForms({ hasRefs: false }),
    asides: kind === "browser" ? ASIDES : { expect: { type: "object" } },
    screen: SIZE,
    sessions: new Sessions(kind, async () => surface),
  });
  return { tools, steps };
}

/**
 * Each provider, and how it says in one reply to click at so many pixels from the left, or to type a text.
 * With `check`, its safety check is about the last of them.
 */
export const PROVIDERS = [
  {
    api: "anthropic",
    start: fakeAnthropic,
    model: "claude-sonnet-5-5",
    look: [{ toolset: "browser", tool: "screenshot" }],
    batch: (actions) =>
      actions.map((each) =>
        typeof each === "string"
          ? { toolset: "browser", tool: "type", input: { text: each } }
          : { toolset: "browser", tool: "left_click", input: { target: { type: "coordinate", x: each, y: 36 } } },
      ),
  },
  {
    api: "openai-responses",
    start: fakeOpenAiResponses,
    model: "gpt-6.1-sol",
    look: [{ tool: "computer", input: { actions: [{ type: "screenshot" }] } }],
    batch: (actions, check) => [
      {
        tool: "computer",
        input: {
          actions: actions.map((each) =>
            typeof each === "string" ? { type: "type", text: each } : { type: "click", button: "left", x: each, y: 36 },
          ),
          pending_safety_checks: check ? [{ id: "sc_1", code: "malicious_instructions", message: check }] : [],
        },
      },
    ],
  },
  {
    api: "google",
    start: fakeGemini,
    model: "gemini-3.8-flash",
    look: [{ tool: "take_screenshot" }],
    batch: (actions, check) =>
      actions.map((each, index) => ({
        tool: typeof each === "string" ? "type" : "click",
        input: {
          ...(typeof each === "string" ? { text: each } : { x: (each * 1000) / SIZE.width, y: 50 }),
          intent: "Go on",
          ...(check &&
            index === actions.length - 1 && {
              safety_decision: { decision: "require_confirmation", explanation: check },
            }),
        },
      })),
  },
];
export const [ANTHROPIC, OPENAI, GEMINI] = PROVIDERS;

/** A fake with the provider's own tools switched on, and a way to open a runtime on it. */
export async function stage({ start, model }, script, parts, { config, ...options } = {}) {
  const fake = await start(script, { models: { [model]: { computerUse: true, ...config } }, ...options });
  onTestFinished(() => fake.close());
  async function open() {
    const runtime = await runtimeOn(fake, { model: `fake/${model}`, ...parts });
    onTestFinished(() => runtime.close());
    return runtime;
  }
  return { fake, open };
}

/** Runs one reply with these calls, and gives the results as the model was shown them. */
export async function play(provider, calls, tools, options) {
  let told = [];
  const script = ({ step, results }) => (step === 0 ? { reasoning: "Plan.", calls } : ((told = results), "ok"));
  const { fake, open } = await stage(provider, script, { tools }, options);
  const run = await (await open()).run("a", "Go");
  if (run.status !== "done") throw new Error(`The run is ${run.status}: ${run.reason}`);
  return { fake, told, sent: fake.requests.at(-1) };
}
