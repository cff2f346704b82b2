import { composite, type Tool } from "../../core/tool.ts";
import { declareWithin } from "./declarations.ts";
import { execute } from "./execute.ts";
import type { CodeLimits, Runner } from "./protocol.ts";

const MAX_CODE_LENGTH = 200_000;

const DESCRIPTION = `Run a script that calls tools, to loop, filter or join without reading every result yourself.
\`code\` is the body of an async TypeScript function. \`await tools.NAME(input)\` gives a tool's whole result: its structured value if it has one, else its text. A failure or a denial throws an error with \`message\`, \`status\` and \`kind\`; a status of "unknown" means that the call may have taken effect.
You see only what the script returns or prints with console.log, so keep that small. Use Promise.all for independent calls.
There are no imports, fetch, files or Intl, and nothing is kept between scripts.`;

/** `run_code`, with each script on a runner of its own from `open`. */
export function runCode(limits: CodeLimits, open: () => Runner): Tool {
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
    execute: ({ code }, context) => execute(code, limits, open(), context),
  });
}
