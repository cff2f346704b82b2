import picomatch from "picomatch";
import { sliceText } from "../../core/text.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import type { FileCheck } from "../files/change.ts";

const SHOWN_LENGTH = 4000;

/** Runs the commands whose glob matches a file, in the sandbox with no network. The path is an argument, never code. */
export function fileCheck(sandbox: Sandbox, commands: Readonly<Record<string, string>>): FileCheck {
  const checks = Object.entries(commands).map(([glob, command]) => ({
    command,
    matches: picomatch(glob, { dot: true, basename: !glob.includes("/") }),
  }));
  return async (boundary, path, { signal }) => {
    for (const { command } of checks.filter(({ matches }) => matches(path))) {
      const program = await sandbox.start({ argv: ["sh", "-c", command, "sh", `./${path}`], boundary });
      const kill = () => void program.kill();
      signal.addEventListener("abort", kill);
      if (signal.aborted) kill();
      let tail = "";
      const keep = (text: string) =>
        (tail = sliceText(tail + text, Math.max(0, tail.length + text.length - SHOWN_LENGTH), Infinity));
      for (const stream of [program.stdout, program.stderr]) stream.setEncoding("utf8").on("data", keep);
      program.stdin.end();
      const code = await program.exited.finally(() => signal.removeEventListener("abort", kill));
      if (code !== 0) return `\`${command}\` failed:\n${tail.trim()}`;
    }
    return undefined;
  };
}
