import { ToolError } from "../../src/index.ts";
import { codeTools } from "../../src/tools/code/index.ts";
import { calls, eventsOf, open, spy } from "../support/runs.ts";

/** A model that runs its message as a script, and then says what it was shown. */
const runsItsMessage = ({ step, results, lastUserText: code }) => (step ? results[0] : calls(["run_code", { code }]));

/** An agent with `run_code`, `echo` and `refuse`. `script(code)` gives a run whose text is the script's result. */
export async function openCode({ code: limits, tools, ...options } = {}) {
  const echo = spy({ effect: "read", execute: (input) => input });
  const refuse = spy({
    effect: "read",
    execute: () => Promise.reject(new ToolError("No such order.", { kind: "input" })),
  });
  const opened = await open(runsItsMessage, { tools: { echo, refuse, ...tools, ...codeTools(limits) }, ...options });
  const script = (code) => opened.runtime.run("desk", code);
  return {
    ...opened,
    script,
    shown: async (code) => (await script(code)).text,
    outcome: async () => (await eventsOf(opened.runtime, "call.finished")).at(-1).outcome,
  };
}
