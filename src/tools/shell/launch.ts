import { messageOf, ToolError } from "../../core/errors.ts";
import { shellQuote, shorten } from "../../core/text.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import type { EgressProxy } from "../../sandbox/egress/types.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { Bash } from "./bash.ts";
import { ARGV, ENVIRONMENT } from "./protocol.ts";

/** A container can be slow to start. */
const START_MS = 120_000;

/** Starts a shell in `folder`, or at the root if that is gone, and says where it is. Any failure is `fatal`. */
export async function launch(
  sandbox: Sandbox,
  { boundary, proxy, folder = boundary.root }: { boundary: Boundary; proxy: EgressProxy; folder?: string },
  signal: AbortSignal,
): Promise<{ bash: Bash; folder: string }> {
  signal.throwIfAborted();
  const confined = await sandbox.start({ argv: ARGV, boundary, proxy, env: ENVIRONMENT }).catch((error: unknown) => {
    throw new ToolError(`Nothing was run, since the sandbox did not start: ${messageOf(error)}`, { kind: "fatal" });
  });
  const bash = new Bash(confined);
  try {
    const { report, output } = await bash.run(`cd -- ${shellQuote(folder)}`, START_MS, signal);
    if (report) return { bash, folder: report.folder };
    const cause = shorten(bash.takeRemarks() || output.text().trim() || "it gave no answer", 600);
    const remedy = "Commands need `bash` and `cat` on the sandbox's PATH. Run `fairlead doctor` to test the sandbox.";
    throw new ToolError(`Nothing was run, since the shell did not start: ${cause}\n${remedy}`, { kind: "fatal" });
  } catch (error) {
    await bash.kill();
    throw error;
  }
}
