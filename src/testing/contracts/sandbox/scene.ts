import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Boundary } from "../../../sandbox/boundary.ts";
import type { Confined, Launch, Sandbox, SandboxOptions } from "../../../sandbox/sandbox.ts";

/** Makes the sandbox under test, with these options beside its own. */
export type CreateSandbox = (options: SandboxOptions) => Sandbox;
export type Requirements = Record<string, (scene: Scene) => Promise<void>>;

type Settings = Partial<Omit<Launch, "argv">> & { options?: SandboxOptions };

/** A home folder with a workspace in it, and whatever a case starts there. Paths are relative to the workspace. */
export class Scene {
  readonly create: CreateSandbox;
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "fairlead-contract-")));
  readonly root = join(this.home, "it's a [work] space");
  readonly boundary: Boundary = {
    root: this.root,
    hidden: [this.path(".fairlead"), this.path("data/runs.db")],
    readOnly: [this.path("settings/agent.json")],
  };
  readonly #undo: (() => unknown)[] = [() => rmSync(this.home, { recursive: true, force: true })];

  constructor(create: CreateSandbox) {
    this.create = create;
    mkdirSync(this.root);
  }

  path(name: string): string {
    return resolve(this.root, name);
  }

  write(files: Record<string, string>, mode = 0o644): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content, { mode });
    }
  }

  read(name: string): string | undefined {
    return existsSync(this.path(name)) ? readFileSync(this.path(name), "utf8") : undefined;
  }

  setVariable(name: string, value: string): void {
    const before = process.env[name];
    process.env[name] = value;
    this.defer(() => (before === undefined ? delete process.env[name] : (process.env[name] = before)));
  }

  /** Not for a container engine, which finds its images through HOME. */
  becomeHome(): void {
    if (this.create({}).backend !== "oci") this.setVariable("HOME", this.home);
  }

  async start(script: string, { options = {}, ...launch }: Settings = {}): Promise<Confined> {
    const program = await this.create(options).start({
      boundary: this.boundary,
      ...launch,
      argv: ["bash", "-c", script],
    });
    this.defer(() => program.kill());
    return program;
  }

  async run(script: string, settings?: Settings): Promise<{ stdout: string; stderr: string; code: number | null }> {
    const program = await this.start(script, settings);
    program.stdin.end();
    const [stdout, stderr, code] = await Promise.all([text(program.stdout), text(program.stderr), program.exited]);
    return { stdout, stderr, code };
  }

  /** The standard output of a script, which is known to have run to its end. */
  async output(script: string, settings?: Settings): Promise<string> {
    const { stdout, stderr } = await this.run(`${script}\nprintf END`, settings);
    assert.ok(stdout.endsWith("END"), `The script ended early: ${stderr}`);
    return stdout.slice(0, -3);
  }

  async until(what: string, holds: () => boolean): Promise<void> {
    for (let tries = 0; tries < 800 && !holds(); tries++) await sleep(25);
    assert.ok(holds(), `Gave up waiting until ${what}.`);
  }

  defer(undo: () => unknown): void {
    this.#undo.unshift(undo);
  }

  async close(): Promise<void> {
    for (const undo of this.#undo) await undo();
  }
}
