import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { assert, onTestFinished, vi } from "vitest";
import { MAIN, type Project } from "./project.ts";

/** The command in a real terminal, on a tmux server of its own. When it ends, the screen says `exit CODE`. */
export class Terminal {
  readonly #project: Project;
  readonly #socket = ["-u", "-L", randomUUID().slice(0, 8)];

  constructor(project: Project, args: string[], columns = 80) {
    this.#project = project;
    const size = ["-x", String(columns), "-y", "40"];
    const shell = ["sh", "-c", 'trap : INT; "$@"; echo "exit $?"; exec sleep 120', "sh"];
    this.#tmux(
      "-f",
      "/dev/null",
      "new-session",
      "-d",
      "-c",
      project.dir,
      ...size,
      ...shell,
      process.execPath,
      MAIN,
      ...args,
    );
    onTestFinished(() => void spawnSync("tmux", [...this.#socket, "kill-server"], { env: this.#env }));
  }

  /** All that has been printed, with what has scrolled away. */
  screen(...flags: string[]): string {
    return this.#tmux("capture-pane", "-p", "-S", "-", ...flags).trimEnd();
  }

  /** Keys by tmux's names, such as `Enter` and `C-c`. Anything else is typed. */
  press(...keys: string[]): void {
    this.#tmux("send-keys", ...keys);
  }

  async shows(pattern: RegExp): Promise<void> {
    let screen = "";
    const hasSettled = () => pattern.test((screen = this.screen())) || /exit \d+$/.test(screen);
    await vi.waitUntil(hasSettled, { timeout: 20_000, interval: 50 }).catch(() => {});
    assert(pattern.test(screen), `The screen does not match ${pattern}:\n${screen}`);
  }

  get #env(): Record<string, string> {
    return { ...this.#project.env, TMUX_TMPDIR: this.#project.dir };
  }

  #tmux(...args: string[]): string {
    return execFileSync("tmux", [...this.#socket, ...args], { env: this.#env, encoding: "utf8" });
  }
}
