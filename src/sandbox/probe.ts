import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../core/errors.ts";
import { type Driver, SandboxUnavailable } from "./backends/driver.ts";
import type { Confined, Control, SandboxOptions, SandboxReport } from "./sandbox.ts";

type Start = (script: string, limits?: SandboxOptions) => Promise<Confined>;

/** Tries each control on files and a loopback server of its own. The trials of limits are small and bounded. */
export async function probe(driver: Driver, options: SandboxOptions, workspace: string): Promise<SandboxReport> {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "fairlead-probe-")));
  const root = join(folder, "workspace");
  const otherRoots = [await realpath(workspace).catch(() => resolve(workspace))];
  const start: Start = (script, limits) =>
    driver.start(
      { argv: ["bash", "-c", script], boundary: { root, otherRoots, hidden: [join(folder, "outside")], readOnly: [] } },
      { ...options, readOnly: [], ...limits },
    );
  try {
    await mkdir(root);
    await Promise.all([join(folder, "outside"), join(root, ".env")].map((path) => writeFile(path, "secret\n")));
    const files = await run(start, "echo ran; cat ../outside .env; echo > ../written");
    if (!files.includes("ran")) {
      return { usable: false, problem: "bash does not run in the sandbox.", remedy: "Install bash where it runs." };
    }
    const found = (control: Control, enforced: boolean) => {
      const note = driver.note(control, enforced);
      return note === undefined ? { enforced } : { enforced, note };
    };
    const allocate = "dd if=/dev/zero of=/dev/null count=1 bs=";
    const memory = await run(start, `${allocate}1024k && echo small; ${allocate}131072k && echo large`, {
      memoryMb: 64,
    });
    // sh gives up at the first fork that fails, where bash would keep trying.
    const forks = `echo ran; exec sh -c 'for i in ${"x ".repeat(40)}; do sleep 5 >/dev/null 2>&1 & done; echo all'`;
    const processes = await run(start, forks, { processes: 24 }, 3000);
    return {
      usable: true,
      controls: {
        files: found("files", !files.includes("secret") && !existsSync(join(folder, "written"))),
        network: found("network", await blocksNetwork(start)),
        kill: found("kill", await killsTree(start, root)),
        memory: found("memory", memory === "small\n"),
        processes: found("processes", processes === "ran\n"),
      },
    };
  } catch (error) {
    if (error instanceof SandboxUnavailable) return { usable: false, problem: error.problem, remedy: error.remedy };
    return { usable: false, problem: messageOf(error), remedy: "Mend that, or choose another sandbox.backend." };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function run(start: Start, script: string, limits?: SandboxOptions, timeoutMs = 20_000): Promise<string> {
  const program = await start(script, limits);
  const timer = setTimeout(() => void program.kill(), timeoutMs);
  program.stdin.end();
  program.stderr.resume();
  const [output] = await Promise.all([text(program.stdout), program.exited]);
  clearTimeout(timer);
  return output;
}

async function blocksNetwork(start: Start): Promise<boolean> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const address = server.address();
    const port = typeof address === "object" ? address?.port : address;
    return (await run(start, `(: <>/dev/tcp/127.0.0.1/${port}) || echo refused`)) === "refused\n";
  } finally {
    server.close();
  }
}

async function killsTree(start: Start, root: string): Promise<boolean> {
  const beat = "for i in {1..100}; do echo >> beats; sleep 0.05; done";
  const program = await start(`set -m; $(command -v setsid) bash -c '${beat}' &>/dev/null & sleep 10`);
  const size = async () => (await stat(join(root, "beats")).catch(() => undefined))?.size ?? 0;
  for (let tries = 0; tries < 200 && (await size()) === 0; tries++) await sleep(25);
  await program.kill();
  await sleep(100);
  const atKill = await size();
  await sleep(300);
  return atKill > 0 && (await size()) === atKill;
}
