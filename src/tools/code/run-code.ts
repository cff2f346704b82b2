import { ToolError } from "../../core/errors.ts";
import { composite, type Tool } from "../../core/tool.ts";
import { declareWithin } from "./declarations.ts";
import { execute } from "./execute.ts";
import type { CodeLimits, Runner } from "./protocol.ts";

const MAX_CODE_LENGTH = 200_000;

const DESCRIPTION = `Run a script that calls tools, to loop, filter or join without reading every result yourself.
\`code\` is the body of an async TypeScript function. \`await tools.NAME(input)\` gives a tool's whole result: its structured value if it has one, else its text, which may need JSON.parse. A failure or a denial throws an error with \`message\`, \`status\` and \`kind\`; a status of "unknown" means that the call may have taken effect.
You see only what the script returns or prints with console.log, so keep that small. Use Promise.all for independent calls.
There are no imports, fetch, files or Intl, and nothing is kept between scripts.`;

/** `run_code`, with each script on a runner of its own from `open`. */
export function runCode(limits: CodeLimits, open: () => Runner): Tool {
  const running = new Set<string>();
  return composite({
    description: DESCRIPTION,
    inputSchema: {
      type: "object",
      properties: { code: { type: "string", maxLength: MAX_CODE_LENGTH } },
      required: ["code"],
      additionalProperties: false,
    },
    runsCode: true,
    describe: declareWithin,
    execute({ code }, context) {
      const { callId, signal } = context;
      // A nested call's id is its parent's and an ordinal. Scripts of a script would each get a thread and fresh limits.
      if (running.has(callId.replace(/\.\d+$/, "."))) {
        throw new ToolError("A script cannot run another. Write a function in its place.", { kind: "input" });
      }
      running.add(`${callId}.`);
      signal.addEventListener("abort", () => running.delete(`${callId}.`));
      return execute(code, limits, open(), context);
    },
  });
}
