// What a command costs in a warm shell, and what checkpoints add. Usage: node scripts/bench-shell.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, builtinTools, composite, createRuntime } from "../src/index.ts";
import { createSandbox } from "../src/sandbox/create.ts";
import { startProxy } from "../src/sandbox/egress/proxy.ts";
import { shellTools } from "../src/tools/shell/index.ts";
import { launch } from "../src/tools/shell/launch.ts";
import type { Workspace } from "../src/tools/workspace/types.ts";
import { createWorkspace } from "../src/tools/workspace/workspace.ts";

const PROGRAM = "/bin/true";
const TARGET_MS = 5;
const top = realpathSync(mkdtempSync(join(tmpdir(), "fairlead-bench-")));

async function medianMs(rounds: number, work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let round = -5; round < rounds; round++) {
    const start = performance.now();
    await work();
    if (round >= 0) times.push(performance.now() - start);
  }
  return times.toSorted((a, b) => a - b)[rounds >> 1] ?? NaN;
}

function workspaceOf(files: number): Workspace {
  const root = mkdtempSync(join(top, "workspace-"));
  for (let file = 0; file < files; file++) {
    mkdirSync(join(root, `${file % 100}`), { recursive: true });
    writeFileSync(join(root, `${file % 100}`, `${file}.txt`), `${file}\n`.repeat(1000));
  }
  return createWorkspace({ root, stateDir: join(root, ".fairlead") });
}

function withoutCheckpoints(workspace: Workspace): Workspace {
  return {
    ...workspace,
    change: async (context, work) => ({ value: await work(await workspace.boundary(context)), changes: [], tree: "" }),
  };
}

/** Whole calls, through the gate, in one run and so in one shell. */
async function callMs(rounds: number, workspace: Workspace): Promise<number> {
  const measure = composite({
    description: "Time the shell",
    inputSchema: { type: "object" },
    execute: (_, context) => medianMs(rounds, () => context.call("shell", { command: PROGRAM })),
  });
  const tools = { measure, ...shellTools({ workspace, sandbox: createSandbox(), egress: {} }) };
  const store = join(top, "fairlead.db");
  await using runtime = await createRuntime({ store, agents: [agent({ name: "bench", tools })] });
  const run = await runtime.call("bench", "measure");
  if (typeof run.output !== "number") throw new Error(run.reason);
  return run.output;
}

/** The least that a warm shell can cost: no sandbox, no gate, and a line of output to say that it is done. */
async function plainBashMs(): Promise<number> {
  const { stdin, stdout } = spawn("bash", ["--noprofile", "--norc"]);
  const ms = await medianMs(300, () => (stdin.write(`${PROGRAM}; echo\n`), once(stdout, "data")));
  stdin.end();
  return ms;
}

async function sandboxedBashMs(): Promise<number> {
  const boundary = { root: mkdtempSync(join(top, "workspace-")), hidden: [], readOnly: [] };
  const { signal } = new AbortController();
  const proxy = await startProxy({ onDecision() {} });
  const { bash } = await launch(createSandbox(), { boundary, proxy }, signal);
  const ms = await medianMs(300, () => bash.run(PROGRAM, 10_000, signal));
  await bash.kill();
  await proxy.close();
  return ms;
}

/** From the request until the run rests, which it does only when its processes are gone. */
async function cancelMs(): Promise<number> {
  const workspace = mkdtempSync(join(top, "workspace-"));
  const tools = builtinTools({ use: ["shell"], workspace, stateDir: join(workspace, ".fairlead") });
  await using runtime = await createRuntime({ store: ":memory:", agents: [agent({ name: "bench", tools })] });
  const command = "trap '' TERM; for n in {1..100}; do setsid sleep 300 & done; touch ready; wait";
  const run = runtime.call("bench", "shell", { command });
  while (!existsSync(join(workspace, "ready"))) await sleep(10);
  const start = performance.now();
  await Promise.all([runtime.cancel("last"), run]);
  return performance.now() - start;
}

try {
  const bare = await plainBashMs();
  const warm = await sandboxedBashMs();
  const rows = {
    "a plain bash, with no sandbox": bare,
    "the sandboxed shell": warm,
    "with the gate and a synced journal": await callMs(300, withoutCheckpoints(workspaceOf(0))),
    "with checkpoints, 100 files": await callMs(30, workspaceOf(100)),
    "with checkpoints, 5,000 files": await callMs(30, workspaceOf(5000)),
    "one cancel, of 100 processes": await cancelMs(),
  };
  console.log(`${PROGRAM}, median, on ${cpus().length} x ${cpus()[0]?.model}, Node ${process.versions.node}`);
  for (const [name, ms] of Object.entries(rows)) console.log(`${name.padEnd(36)}${ms.toFixed(1).padStart(7)} ms`);
  console.log(`The sandboxed shell adds ${(warm - bare).toFixed(1)} ms. The target is under ${TARGET_MS} ms.`);
  process.exitCode = warm - bare < TARGET_MS ? 0 : 1;
} finally {
  rmSync(top, { recursive: true, force: true });
}
