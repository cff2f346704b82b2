import { execFile, execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { hasProgram } from "../support/programs.ts";

export const isRoot = process.getuid?.() === 0;

/** Whether this is Linux, with each program. The keys are programs and the values their Debian packages. */
export function linuxHas(programs: Record<string, string>): boolean {
  if (process.platform !== "linux") return false;
  return Object.entries(programs).every(([name, from]) => hasProgram(name, `apt-get install ${from}`));
}

export const hasBubblewrap = linuxHas({ bwrap: "bubblewrap", socat: "socat", git: "git" });

const output = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: "utf8" }).trim();

/** An ordinary user, with a new home folder: this process's own, or for root the one that FAIRLEAD_TEST_USER names. */
export class OrdinaryUser {
  readonly name = isRoot ? (process.env.FAIRLEAD_TEST_USER ?? "nobody") : output("id", "-un");
  readonly home = mkdtempSync(join(tmpdir(), "fairlead-user-"));

  constructor() {
    output("chown", this.name, this.home);
  }

  get canRunContainers(): boolean {
    return readFileSync("/etc/subuid", "utf8")
      .split("\n")
      .some((line) => line.startsWith(`${this.name}:`));
  }

  run(program: string, ...args: string[]): Promise<{ failed: boolean; output: string }> {
    const [uid, gid] = ["-u", "-g"].map((flag) => Number(output("id", flag, this.name)));
    const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
    const env = { PATH, HOME: this.home, XDG_RUNTIME_DIR: this.home };
    return new Promise((resolve) => {
      execFile(program, args, { uid, gid, env, cwd: this.home }, (error, stdout, stderr) =>
        resolve({ failed: error !== null, output: stdout + stderr }),
      );
    });
  }

  /** Loads an image of this machine's busybox, bash and socat, so that no registry is needed. */
  async importImage(name: string): Promise<void> {
    const image = join(this.home, "image");
    for (const folder of ["bin", "etc", "usr/bin"]) mkdirSync(join(image, folder), { recursive: true });
    const programs = ["/bin/bash", "/usr/bin/socat"];
    const libraries = output("ldd", ...programs).match(/\/\S+(?= \(0x)/g) ?? [];
    for (const file of new Set(["/bin/busybox", ...programs, ...libraries])) {
      mkdirSync(dirname(join(image, file)), { recursive: true });
      copyFileSync(file, join(image, file));
    }
    for (const applet of output("/bin/busybox", "--list").split("\n")) {
      if (applet !== "busybox") symlinkSync("busybox", join(image, "bin", applet));
    }
    writeFileSync(join(image, "etc/passwd"), "root:x:0:0::/:/bin/sh\n");
    output("tar", "-cf", `${image}.tar`, "-C", image, ".");
    const imported = await this.run("podman", "import", `${image}.tar`, name);
    if (imported.failed) throw new Error(imported.output);
  }

  async removeImages(): Promise<void> {
    await this.run("podman", "rmi", "--all", "--force");
    // Ends the process that podman keeps for this home folder.
    await this.run("podman", "system", "migrate");
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true });
  }
}
