import { stripVTControlCharacters } from "node:util";
import { ToolError } from "../../core/errors.ts";
import { sliceText } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import { startProxy } from "../../sandbox/egress/proxy.ts";
import type { EgressDecision } from "../../sandbox/egress/types.ts";
import { describeRefusal, EgressLog } from "../egress-log.ts";
import { describeEnding } from "./bash.ts";
import { launch } from "./launch.ts";
import type { ShellOptions } from "./options.ts";

const TAIL_LENGTH = 6000;

export interface Duty extends ShellOptions {
  kind: "setup" | "check";
  commands: readonly string[];
  timeoutMs: number;
}

export async function runSetup(duty: Duty, context: ToolContext): Promise<{ ran: readonly string[] }> {
  await duty.workspace.change(context, async (boundary) => {
    for (const command of duty.commands) {
      const failure = await runAlone(duty, command, boundary, context);
      if (failure !== undefined) throw new ToolError(failure);
    }
  });
  return { ran: duty.commands };
}

export async function runChecks(duty: Duty, context: ToolContext): Promise<{ passed: readonly string[] }> {
  // A check that rewrites files, as a formatter does, makes the evidence before it stale. One more round renews that.
  if (await checkEach(duty, context)) await checkEach(duty, context);
  return { passed: duty.commands };
}

/** Throws at the first failure. Says whether a check rewrote files that an earlier one had passed. */
async function checkEach(duty: Duty, context: ToolContext): Promise<boolean> {
  const { workspace, commands } = duty;
  let { value: root, tree } = await workspace.change(context, async (boundary) => boundary.root);
  let isStale = false;
  for (const [index, command] of commands.entries()) {
    const evidence = context
      .facts("evidence")
      .findLast((fact) => fact.command === command && fact.root === root && fact.tree === tree);
    if (evidence?.passed) continue;
    const ran = await workspace.change(context, (boundary) => runAlone(duty, command, boundary, context));
    tree = ran.tree;
    await context.record({ type: "evidence", command, passed: ran.value === undefined, root, tree });
    if (ran.value !== undefined) throw new ToolError(ran.value);
    isStale ||= index > 0 && ran.changes.some(({ change }) => change !== "added");
  }
  return isStale;
}

/** Runs a command in a sandbox that nothing else has used, and leaves nothing running. Gives what went wrong, if anything. */
async function runAlone(
  { kind, sandbox, egress, timeoutMs }: Duty,
  command: string,
  boundary: Boundary,
  context: ToolContext,
): Promise<string | undefined> {
  const log = new EgressLog(context);
  const onDecision = (decision: EgressDecision) => log.onDecision(kind === "setup" ? forSetup(decision) : decision);
  const proxy = await startProxy({ ...egress, onDecision });
  try {
    const { bash } = await launch(sandbox, { boundary, proxy }, context.signal);
    const { output, exitCode } = await bash.run(command, timeoutMs, context.signal).finally(() => bash.kill());
    if (exitCode === 0) return undefined;
    const what =
      exitCode === null
        ? describeEnding(bash.ending ?? "killed", null, timeoutMs)
        : `failed with exit code ${exitCode}`;
    const lines = [`\`${command}\` ${what}.`, ...log.takeRefusals().map(describeRefusal), tail(output.text())];
    return lines.join("\n").trimEnd();
  } finally {
    await proxy.close();
  }
}

/** The proxy's advice names the agent's allowlist, which the setup does not use. */
function forSetup({ reason, ...decision }: EgressDecision): EgressDecision {
  return {
    ...decision,
    ...(reason && { reason: reason.replace(/"sandbox": (\{.*\})/, '"sandbox": { "setup": $1 }') }),
  };
}

function tail(output: string): string {
  const text = stripVTControlCharacters(output);
  return text.length <= TAIL_LENGTH ? text : `…${sliceText(text, text.length - TAIL_LENGTH, text.length)}`;
}
