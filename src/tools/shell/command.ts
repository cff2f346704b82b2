import { stripVTControlCharacters } from "node:util";
import { ToolError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { describeRefusal } from "../egress-log.ts";
import { type Made, recordArtifacts } from "../workspace/artifacts.ts";
import { resourceAt } from "../workspace/tenants.ts";
import { describeEnding } from "./bash.ts";
import type { ShellOptions } from "./options.ts";
import type { Job } from "./protocol.ts";
import { type Command, type Ran, Session } from "./session.ts";

/** One call of `shell`. The options are the key to the session. */
export async function runCommand(options: ShellOptions, command: Command, context: ToolContext): Promise<ToolResult> {
  if (command.command === undefined && !command.restart)
    throw new ToolError("Give a `command`, or `restart: true` for a new shell.", { kind: "input" });
  if (command.command?.includes("\0"))
    throw new ToolError("A command cannot hold a NUL character. To print one, use printf '\\0'.", { kind: "input" });

  const { value, changes } = await options.workspace.change(context, async (boundary) => {
    // Opened after the workspace's lock, so that it is closed before it.
    const session = await resourceAt(context, boundary.root, options, () => Session.open(options, context));
    return { root: boundary.root, ran: await session.run(command, boundary, context) };
  });
  const result = { ...value.ran, ...(await recordArtifacts(changes, value.root, context)) };
  return new ToolResult(result, describe(result, command, options.sandbox.confines));
}

function describe(result: Ran & Made, { timeoutMs }: Command, confines: boolean): string {
  const { notice, backgroundOutput, output, exitCode, ended, folder, jobs, endedJobs, artifacts, images } = result;
  const lines = [];
  if (backgroundOutput) lines.push("[Background jobs printed:]", plain(backgroundOutput), "[End of their output.]");
  if (notice) lines.push(`[${notice}]`);
  if (output) lines.push(plain(output));
  if (!ended) lines.push(`[Exit code ${exitCode}]`);
  else {
    const files = confines ? ", as are files outside the workspace" : "";
    const advice = ended === "timeout" ? " For long work, raise `timeoutMs` or use a background job." : "";
    lines.push(
      `[The command ${describeEnding(ended, exitCode, timeoutMs)}.${advice} The shell is gone, with its variables, ` +
        `functions and background jobs${files}. The next command gets a new one, in ${folder}.]`,
    );
  }
  if (result.remarks) lines.push(`[${plain(result.remarks)}]`);
  if (jobs.length > 0) lines.push(`[Running in the background: ${list(jobs)}]`);
  if (endedJobs.length > 0) lines.push(`[No longer running: ${list(endedJobs)}]`);
  lines.push(...result.refused.map(describeRefusal));
  if (artifacts.length > 0) {
    const more = result.moreArtifacts > 0 ? `, and ${result.moreArtifacts} more` : "";
    lines.push(
      `[New files: ${artifacts.map(({ path, bytes }) => `${path} (${plural(bytes, "byte")})`).join(", ")}${more}]`,
    );
  }
  if (images.length > 0) lines.push(`[New or changed images, which read_file shows: ${images.join(", ")}]`);
  return lines.join("\n");
}

function plain(output: string): string {
  return stripVTControlCharacters(output).replace(/\n$/, "");
}

function list(jobs: Job[]): string {
  return jobs.map(({ pid, command }) => `\`${command}\` (pid ${pid})`).join(", ");
}
