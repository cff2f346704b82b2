// The real `fairlead` command, and other programs, each in a process of its own.
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const BIN = join(import.meta.dirname, "../../bin/fairlead.js");

/** Where processes run, and who ends them. */
export interface Place {
  folder: string;
  env: NodeJS.ProcessEnv;
  /** Registers a clean-up. They run newest first. */
  defer: (cleanUp: () => unknown) => void;
}

/** Runs a command to its end, and gives what it prints with `--json`. */
export async function fairlead<Result>({ folder, env }: Place, ...args: string[]): Promise<Result> {
  const { stdout } = await promisify(execFile)(process.execPath, [BIN, ...args, "--json"], { cwd: folder, env });
  return JSON.parse(stdout);
}

export async function serve(place: Place, port: number) {
  const { greeting, stop } = await startServer(place, [BIN, "serve", "--port", String(port), "--json"], /^\}$/);
  const addresses: { url: string; console: string } = JSON.parse(greeting);
  return { ...addresses, stop };
}

/** Starts a Node program. Its `greeting` is what it prints, up to the line that shows it to be listening. */
export async function startServer({ folder, env, defer }: Place, args: string[], lastLine: RegExp) {
  const child = spawn(process.execPath, args, { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
  defer(() => kill(child, "SIGTERM"));
  // A server's log has a line for each request, which would bury the story.
  createInterface(child.stderr).on("line", (line) => line.includes('"level":"info"') || console.error(line));
  let greeting = "";
  for await (const line of createInterface(child.stdout)) {
    greeting += line;
    if (lastLine.test(line)) return { greeting, stop: (signal: NodeJS.Signals) => kill(child, signal) };
  }
  throw new Error(`This did not start: node ${args.join(" ")}`);
}

/** Gives the signal that ended it, if one did. */
async function kill(child: ChildProcess, signal: NodeJS.Signals): Promise<NodeJS.Signals | null> {
  if (child.kill(signal)) await once(child, "exit");
  return child.signalCode;
}
