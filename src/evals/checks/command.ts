import { stripVTControlCharacters } from "node:util";
import { shellQuote, sliceText } from "../../core/text.ts";
import { createSandbox } from "../../sandbox/create.ts";
import { startProxy } from "../../sandbox/egress/proxy.ts";
import type { SandboxOptions } from "../../sandbox/sandbox.ts";
import { describeEnding } from "../../tools/shell/bash.ts";
import { launch } from "../../tools/shell/launch.ts";

const TAIL_LENGTH = 2000;
/** A variable of more than 128 kB keeps any program from starting. */
const MAX_ANSWER_LENGTH = 30_000;
const NOT_FOUND = 127;

export interface CommandPlace {
  workspace: string;
  sandbox: SandboxOptions;
  timeoutMs: number;
  signal: AbortSignal;
  answer: string;
}

/** Runs a check in a sandbox of its own, and gives what it found wrong. Throws if the check itself is broken. */
export async function runCheckCommand(command: string, place: CommandPlace): Promise<string | undefined> {
  const { workspace: root, sandbox, timeoutMs, signal } = place;
  const proxy = await startProxy({
    allowedHosts: sandbox.allowedHosts,
    credentials: sandbox.credentials,
    onDecision() {},
  });
  try {
    const boundary = { root, hidden: [], readOnly: [] };
    const { bash } = await launch(createSandbox(sandbox), { boundary, proxy }, signal);
    try {
      const answer = sliceText(place.answer.replaceAll("\0", ""), 0, MAX_ANSWER_LENGTH);
      const parsed = await bash.run(
        `export ANSWER=${shellQuote(answer)}; bash -n -c ${shellQuote(command)}`,
        timeoutMs,
        signal,
      );
      if (parsed.exitCode !== 0) throw new Error(`The check \`${command}\` is broken.${tail(parsed.output.text())}`);
      const { exitCode, output } = await bash.run(`bash -c ${shellQuote(command)}`, timeoutMs, signal);
      if (exitCode === 0) return undefined;
      // A path that is missing may be one that the agent was to make. A missing program is not its fault.
      if (exitCode === NOT_FOUND && /^bash: .*command not found$/m.test(output.text()))
        throw new Error(`The check \`${command}\` is broken.${tail(output.text())}`);
      const what =
        exitCode === null ? describeEnding(bash.ending ?? "killed", null, timeoutMs) : `exited with ${exitCode}`;
      return `\`${command}\` ${what}.${tail(output.text())}`;
    } finally {
      await bash.kill();
    }
  } finally {
    await proxy.close();
  }
}

function tail(output: string): string {
  const text = stripVTControlCharacters(output).trim();
  if (text.length <= TAIL_LENGTH) return text && `\n${text}`;
  return `\n…${sliceText(text, text.length - TAIL_LENGTH, text.length)}`;
}
