// Times a cold start: from a new process's first import to the end of `bash -c true`, with a proxy to reach.
// Usage: node scripts/bench-sandbox.ts [ROUNDS]. The other contender needs ripgrep.
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The source with its types stripped beforehand, which would otherwise count as start-up. */
const COMPILED = new URL("../node_modules/.cache/bench-sandbox/", import.meta.url);

/** Each loads and sets up what it needs, and gives a function that runs the command in a new sandbox. */
const CONTENDERS: Record<string, (root: string) => Promise<() => Promise<void>>> = {
  async bubblewrap(root) {
    const built = (path: string) => import(new URL(`sandbox/${path}.js`, COMPILED).href);
    const { createSandbox }: typeof import("../src/sandbox/create.ts") = await built("create");
    const { startProxy }: typeof import("../src/sandbox/egress/proxy.ts") = await built("egress/proxy");
    const proxy = await startProxy({ allowedHosts: ["example.com"], onDecision() {} });
    const sandbox = createSandbox({ backend: "bubblewrap" });
    const boundary = { root, hidden: [], readOnly: [] };
    return async () => {
      const program = await sandbox.start({ argv: ["bash", "-c", "true"], boundary, proxy });
      if ((await program.exited) !== 0) throw new Error("The command failed.");
    };
  },

  // The library itself, with no adapter of ours.
  async "sandbox-runtime"(root) {
    const { SandboxManager } = await import("@anthropic-ai/sandbox-runtime");
    await SandboxManager.initialize({
      network: { allowedDomains: ["example.com"], deniedDomains: [] },
      filesystem: { denyRead: [join(root, ".env")], allowWrite: [root], denyWrite: [] },
    });
    return async () => {
      // With a socket for its input, bash would spend time on ~/.bashrc.
      execFileSync("/bin/sh", ["-c", await SandboxManager.wrapWithSandbox("true", "bash")], { stdio: "ignore" });
      SandboxManager.cleanupAfterCommand();
    };
  },
};

const [argument = "15"] = process.argv.slice(2);
const contender = CONTENDERS[argument];
if (contender) {
  const began = performance.now();
  const run = await contender(process.cwd());
  await run();
  const first = performance.now();
  await run();
  console.log(first - began, performance.now() - first);
  process.exit(0);
}

execFileSync("npx", ["tsc", "--outDir", fileURLToPath(COMPILED)], { cwd: join(import.meta.dirname, "..") });
const root = realpathSync(mkdtempSync(join(tmpdir(), "fairlead-bench-")));
try {
  execFileSync("git", ["init", "--quiet", root]);
  writeFileSync(join(root, ".env"), "KEY=value\n");
  const measure = (name: string) =>
    execFileSync(process.execPath, [import.meta.filename, name], { cwd: root, encoding: "utf8" })
      .split(" ")
      .map(Number);
  const rounds = Array.from({ length: Number(argument) }, () => Object.keys(CONTENDERS).map(measure));
  const median = (who: number, which: number) =>
    rounds.map((round) => round[who]?.[which] ?? NaN).toSorted((a, b) => a - b)[rounds.length >> 1] ?? NaN;

  console.log(`Medians of ${rounds.length}; ${cpus().length} x ${cpus()[0]?.model}; load ${loadavg()[0]?.toFixed(1)}`);
  for (const [which, label] of ["cold start", "next sandbox"].entries()) {
    const [ours, theirs] = [median(0, which), median(1, which)];
    const figures = `bubblewrap ${ours.toFixed(0)} ms, sandbox-runtime ${theirs.toFixed(0)} ms`;
    console.log(`${label}: ${figures}, ratio ${(ours / theirs).toFixed(2)}`);
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
