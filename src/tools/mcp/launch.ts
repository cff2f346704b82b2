import { realpathSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import type { EgressDecision } from "../../sandbox/egress/types.ts";
import { realOf } from "../../sandbox/paths.ts";
import type { Confinement, StdioServerOptions } from "./options.ts";

const HAS_GROUPS = process.platform !== "win32";

/** A running server. */
export interface Child {
  pid?: number;
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** How it ended, as in "exited with code 1". */
  ended: Promise<string>;
  /** Signals the server and every process that it started. */
  kill(signal: "SIGTERM" | "SIGKILL"): void;
}

export function launch(options: StdioServerOptions, onDecision: (decision: EgressDecision) => void): Promise<Child> {
  return options.sandbox ? launchConfined(options, options.sandbox, onDecision) : launchOnHost(options);
}

async function launchOnHost({ command, args = [], env, cwd }: StdioServerOptions): Promise<Child> {
  const child = spawn(command, args, {
    cwd,
    env: { ...getDefaultEnvironment(), ...env },
    detached: HAS_GROUPS,
    windowsHide: true,
  });
  const ended = new Promise<string>((resolve) =>
    child.on("exit", (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`)),
  );
  await new Promise((resolve, reject) => child.on("spawn", resolve).on("error", reject));
  const { pid, stdin, stdout, stderr } = child;
  if (pid === undefined || !stdin || !stdout || !stderr) throw new Error("it started with no pipes");
  const kill: Child["kill"] = (signal) => {
    try {
      if (HAS_GROUPS) process.kill(-pid, signal);
      else if (child.exitCode === null) spawn.sync("taskkill", ["/pid", String(pid), "/t", "/f"]);
    } catch {
      // They have all gone already.
    }
  };
  if (HAS_GROUPS) void ended.then(watchOver(pid));
  return { pid, stdin, stdout, stderr, ended, kill };
}

/** Ends a process group if we die without doing so, as under SIGKILL. Gives the function that calls the watch off. */
function watchOver(group: number): () => void {
  // Its input ends when our process does.
  const script = 'read _; sleep 2; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';
  const watchdog = spawn("/bin/sh", ["-c", script, String(group)], {
    cwd: "/",
    env: getDefaultEnvironment(),
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.on("error", () => {});
  return () => void watchdog.kill("SIGKILL");
}

async function launchConfined(
  { command, args = [], env, cwd }: StdioServerOptions,
  { boundary = { root: cwd ?? ".", hidden: [], readOnly: [] }, ...options }: Confinement,
  onDecision: (decision: EgressDecision) => void,
): Promise<Child> {
  const [{ createSandbox }, { startProxy }] = await Promise.all([
    import("../../sandbox/create.ts"),
    import("../../sandbox/egress/proxy.ts"),
  ]);
  const sandbox = createSandbox(options);
  const proxy = await startProxy({ allowedHosts: options.allowedHosts, credentials: options.credentials, onDecision });
  try {
    const real = {
      root: realpathSync(boundary.root),
      hidden: boundary.hidden.map(realOf),
      readOnly: boundary.readOnly.map(realOf),
    };
    const confined = await sandbox.start({
      argv: [command, ...args],
      boundary: real,
      cwd: cwd && realpathSync(cwd),
      env,
      proxy,
    });
    const ended = confined.exited.then((code) =>
      code === null ? "was ended by a signal" : `exited with code ${code}`,
    );
    const { stdin, stdout, stderr } = confined;
    return { stdin, stdout, stderr, ended: ended.finally(() => proxy.close()), kill: () => void confined.kill() };
  } catch (error) {
    await proxy.close();
    throw error;
  }
}
