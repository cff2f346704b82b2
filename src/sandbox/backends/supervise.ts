import { spawn } from "node:child_process";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import type { Confined } from "../sandbox.ts";

export interface Supervision {
  program: string;
  /** They lead to `entry`, which announces that the sandbox is up. */
  args: string[];
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** Ends what killing the process group does not reach. Called once, however the program ends. */
  reap?(report: string): Promise<unknown>;
  /** Opens descriptor 3 for the program. What it writes there is the report that `reap` is given. */
  reports?: boolean;
  /** A shell script that does the same if this process dies. `$0` is the process group, and `$@` is `args`. */
  watchdog?: { script: string; args: string[] };
  /** Given a way to speak on standard error and to end the sandbox. Returns what to do once it has ended. */
  attend?(sandbox: { say(line: string): void; kill(): void }): () => void;
  /** The error for a sandbox that ended before it was up. */
  failed(stderr: string): Error;
}

export function killQuietly(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has already ended.
  }
}

/** Runs a back end's program in a session of its own, and resolves when the sandbox is up. */
export async function supervise(plan: Supervision): Promise<Confined> {
  const stdio = Array.from({ length: plan.reports ? 4 : 3 }, () => "pipe" as const);
  const child = spawn(plan.program, plan.args, { env: plan.env, cwd: plan.cwd, detached: true, stdio });
  let report = "";
  child.stdio[3]?.on("data", (chunk: Buffer) => (report += chunk.toString()));
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const say = (line: string) => void stderr.write(`${line}\n`);
  let running = true;
  const kill = () => {
    if (running && child.pid !== undefined) killQuietly(-child.pid);
  };
  const watchdog = plan.watchdog && child.pid !== undefined ? startWatchdog(plan.watchdog, child.pid) : undefined;
  const leave = plan.attend?.({ say, kill });

  // A program may end without reading its input.
  child.stdin.on("error", () => {});
  // What the back end says before the entry's NUL matters only if it fails. Podman warns at every start.
  let preamble = "";
  child.stderr.on("data", function skip(chunk: Buffer) {
    const end = chunk.indexOf(0);
    if (end < 0) return void (preamble += chunk.toString());
    if (end + 1 < chunk.length) stderr.write(chunk.subarray(end + 1));
    child.stderr.off("data", skip).pipe(stderr, { end: false });
  });
  const exited = new Promise<number | null>((resolve) => {
    child.once("exit", resolve).once("error", (error) => {
      say(error.message);
      resolve(null);
    });
  }).then(async (code) => {
    kill();
    running = false;
    await plan.reap?.(report);
    watchdog?.kill("SIGKILL");
    leave?.();
    return code;
  });
  const drained = new Promise((resolve) => child.stderr.once("close", resolve));
  void Promise.all([exited, drained]).then(() => stderr.end());

  const up = await new Promise<boolean>((resolve) => {
    child.stdout.once("close", () => resolve(false));
    child.stdout.once("data", (chunk: Buffer) => {
      if (chunk.length > 1) stdout.write(chunk.subarray(1));
      child.stdout.pipe(stdout);
      resolve(true);
    });
  });
  if (!up) {
    const said = await text(stderr);
    throw plan.failed((preamble + said).trim());
  }
  return {
    stdin: child.stdin,
    stdout,
    stderr,
    exited,
    async kill() {
      kill();
      await exited;
    },
  };
}

/** It waits on a pipe that only this process holds, so it wakes even after a SIGKILL. */
function startWatchdog({ script, args }: { script: string; args: string[] }, group: number) {
  return spawn("/bin/sh", ["-c", `read -r _; kill -9 "-$0"; ${script}`, String(group), ...args], {
    cwd: "/",
    // A relative entry, or one in the workspace, must not supply its programs.
    env: { ...process.env, PATH: "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  }).on("error", () => {});
}
