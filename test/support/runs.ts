import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { undelimit } from "../../src/core/labels.ts";
import { agent, createRuntime, tool } from "../../src/index.ts";
import { systemClock } from "../../src/runtime/system-clock.ts";
import { scriptedModel } from "../../src/testing/scripted-model.ts";

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), "fairlead-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const tempStore = () => join(tempFolder(), "fairlead.db");

/** A runtime with one agent, `desk`, on a scripted model. Opening the same `store` again stands for a new process. */
export async function open(
  script,
  { store = ":memory:", model: modelOptions, runtime: runtimeOptions, others = [], ...options } = {},
) {
  const model = scriptedModel(script, modelOptions);
  const desk = agent({ name: "desk", model, retry: { initialDelayMs: 1 }, ...options });
  const runtime = await createRuntime({ agents: [desk, ...others], store, ...runtimeOptions });
  onTestFinished(() => runtime.close());
  return { runtime, model, start: (runOptions = {}) => runtime.run("desk", "go", runOptions) };
}

/** A tool that keeps a list of its inputs in `inputs`, and of its idempotency keys in `keys`. */
export function spy({ execute = () => "ok", ...options } = {}) {
  const inputs = [];
  const keys = [];
  const made = tool({
    description: "A tool for tests",
    inputSchema: { type: "object" },
    execute(input, context) {
      inputs.push(input);
      keys.push(context.idempotencyKey);
      return execute(input, context, inputs.length);
    },
    ...options,
  });
  return Object.assign(made, { inputs, keys });
}

/** A tool that stays in flight until `finish` is called. `started` gives its first call's context. */
export function blocking(options = {}) {
  const started = Promise.withResolvers();
  const finished = Promise.withResolvers();
  const made = spy({ ...options, execute: (_, context) => (started.resolve(context), finished.promise) });
  return Object.assign(made, { started: started.promise, finish: finished.resolve });
}

/** One turn: each argument is a tool's name, or a name and an input. */
export function calls(...wanted) {
  return {
    calls: wanted.map((call) => (typeof call === "string" ? { tool: call } : { tool: call[0], input: call[1] })),
  };
}

/** The texts of the latest results in a request. */
export function results(model, request = -1) {
  return model.requests
    .at(request)
    .messages.findLast(({ role }) => role === "results")
    .results.map(({ text }) => undelimit(text));
}

export function userTexts(model) {
  return model.requests
    .at(-1)
    .messages.filter(({ role }) => role === "user")
    .map(({ text }) => text);
}

export async function eventsOf(runtime, type, run = "last") {
  return (await runtime.audit.events(run)).filter((event) => event.type === type);
}

/** A clock that moves only when told to. */
export function manualClock(start = Date.parse("2030-01-01T12:00:00Z")) {
  let now = start;
  const timers = new Set();
  const settle = async () => {
    for (let turn = 0; turn < 60; turn++) await new Promise(setImmediate);
  };
  return {
    ...systemClock,
    now: () => now,
    after(ms, callback) {
      const timer = { at: now + ms, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    /** Fires each timer that falls due, in order, and lets the work that it starts run. */
    async advance(ms) {
      const end = now + ms;
      for (;;) {
        await settle();
        const [next] = [...timers].filter(({ at }) => at <= end).toSorted((a, b) => a.at - b.at);
        if (!next) break;
        timers.delete(next);
        now = Math.max(now, next.at);
        next.callback();
      }
      now = end;
    },
  };
}
