import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { assert, expect, onTestFinished, vi } from "vitest";
import type { Run } from "../../src/index.ts";
import { fakeOpenAiChat } from "../../src/testing/fakes/openai-chat.ts";
import type { FakeProvider, FakeScript } from "../../src/testing/fakes/types.ts";

export const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const MAIN = inRepository("src/cli/main.ts");
const PRICES = { m: { usdPerMTok: { input: 2, output: 8 } } };

export interface Result<Value = Run> {
  code: number | null;
  stdout: string;
  stderr: string;
  /** Standard output, which must be one JSON value. */
  readonly json: Value;
}

export interface Failure {
  error: { code: string; message: string };
}

/** A temporary folder in which the command runs, with none of this machine's keys. */
export class Project {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), "fairlead-cli-")));
  readonly env: Record<string, string> = {
    PATH: process.env.PATH ?? "",
    HOME: this.dir,
    LANG: "C.UTF-8",
    NODE_COMPILE_CACHE: inRepository("node_modules/.cache/cli-tests"),
  };

  constructor() {
    onTestFinished(() => rmSync(this.dir, { recursive: true, force: true }));
  }

  path(name: string): string {
    return join(this.dir, name);
  }

  write(name: string, content: string | Uint8Array | object): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    const isData = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(this.path(name), isData ? content : JSON.stringify(content));
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  has(name: string): boolean {
    return existsSync(this.path(name));
  }

  /** A config with the tools of shop.ts, of which `note` and `hang` are allowed. */
  writeShop(settings: object = {}, name = "fairlead.config.mts"): void {
    const all = { policy: { allow: ["note", "hang"] }, retry: { initialDelayMs: 1 }, ...settings };
    const url = JSON.stringify(new URL("shop.ts", import.meta.url).href);
    this.write(name, `import { tools } from ${url};\nexport default { tools, ...${JSON.stringify(all)} };\n`);
  }

  get effects(): string[] {
    return this.has("effects.log") ? this.read("effects.log").trim().split("\n") : [];
  }

  async untilEffect(effect: string): Promise<void> {
    await vi.waitUntil(() => this.effects.includes(effect), { timeout: 30_000, interval: 20 });
  }

  /** Leaves standard input open. */
  start<Value = Run>(...args: string[]): { child: ChildProcessWithoutNullStreams; result: Promise<Result<Value>> } {
    const child = spawn(process.execPath, [MAIN, ...args], { cwd: this.dir, env: this.env });
    onTestFinished(() => void child.kill("SIGKILL"));
    const output = { stdout: "", stderr: "" };
    child.stdin.on("error", () => {});
    child.stdout.setEncoding("utf8").on("data", (text: string) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => (output.stderr += text));
    const result = new Promise<Result<Value>>((resolve) =>
      child.on("close", (code) =>
        resolve({
          code,
          ...output,
          get json() {
            return JSON.parse(output.stdout) as Value;
          },
        }),
      ),
    );
    return { child, result };
  }

  pipe<Value = Run>(input: string | Uint8Array, ...args: string[]): Promise<Result<Value>> {
    const { child, result } = this.start<Value>(...args);
    child.stdin.end(input);
    return result;
  }

  run<Value = Run>(...args: string[]): Promise<Result<Value>> {
    return this.pipe<Value>("", ...args);
  }

  /** Runs with `--json`, checks the exit code, and gives the value. */
  async json<Value = Run>(code: number, ...args: string[]): Promise<Value> {
    const result = await this.run<Value>(...args, "--json");
    assert.equal(result.code, code, result.stderr);
    return result.json;
  }
}

/** The fake is closed after the test, which fails if it refused a request. */
export async function serve(script: FakeScript, start = fakeOpenAiChat): Promise<FakeProvider> {
  const fake = await start(script, { models: PRICES });
  onTestFinished(async () => {
    await fake.close();
    expect(fake.refusals).toEqual([]);
  });
  return fake;
}

/** A project with the shop's tools, and a model that follows the script. */
export async function shop(
  script: FakeScript,
  settings: object = {},
): Promise<{ project: Project; fake: FakeProvider }> {
  const project = new Project();
  const fake = await serve(script);
  project.writeShop({ model: "fake/m", providers: { fake: fake.provider }, ...settings });
  return { project, fake };
}

export const REFUND: FakeScript = ({ step, results }) =>
  step === 0
    ? { text: "I will refund it.", calls: [{ tool: "refund", input: { order: "1042" } }] }
    : `Result: ${results.join()}`;

/** A reference server that leaves its process id in NAME.pid. */
export function referenceServer(name: "filesystem" | "everything", ...args: string[]) {
  const script = inRepository(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
  const record = `data:text/javascript,import fs from "node:fs";fs.writeFileSync("${name}.pid",String(process.pid))`;
  return { command: process.execPath, args: ["--import", record, script, ...args] };
}

export async function expectGone(pid: string): Promise<void> {
  const stateOf = () => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim();
  // A zombie has ended, and only waits for a parent to collect it.
  await vi.waitFor(() => expect(stateOf()).toMatch(/^(Z.*)?$/), { timeout: 5000 });
}
