import { existsSync } from "node:fs";
import { readLine } from "../lenient-fs.ts";
import type { Control, SandboxOptions } from "../sandbox.ts";

export const DEFAULT_LIMITS = { memoryMb: 4096, processes: 2048 };

const PRLIMIT = "/usr/bin/prlimit";

/** `argv` under the limits on memory and processes, where the system has prlimit. */
export function limited(argv: readonly string[], options: SandboxOptions): readonly string[] {
  const { memoryMb = DEFAULT_LIMITS.memoryMb, processes = DEFAULT_LIMITS.processes } = options;
  if (!existsSync(PRLIMIT)) return argv;
  // --data, since Node and WebAssembly reserve far more address space than they use.
  const data = Math.min(memoryMb * 2 ** 20, hardLimit("data size"));
  return [PRLIMIT, `--data=${data}`, `--nproc=${Math.min(processes, hardLimit("processes"))}`, "--", ...argv];
}

/** Asking for more than this process may have would fail every command. */
function hardLimit(name: string): number {
  const limits = readLine("/proc/self/limits") ?? "";
  return Number(new RegExp(String.raw`^Max ${name} +\S+ +(\d+)`, "m").exec(limits)?.[1] ?? Infinity);
}

export function limitNote(control: Control, enforced: boolean): string | undefined {
  if (control !== "memory" && control !== "processes") return undefined;
  if (!existsSync(PRLIMIT)) return "It needs Linux, and prlimit from util-linux.";
  if (control === "memory") return enforced ? "For each process, not for their sum." : undefined;
  return enforced ? undefined : "The kernel does not limit root's processes. Run as an ordinary user.";
}
