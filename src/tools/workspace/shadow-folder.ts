import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";

const CONFIG = `[core]
repositoryformatversion = 0
filemode = true
quotePath = false
protectNTFS = false
looseCompression = 1
[gc]
auto = 0
`;

/** Outranks the workspace's own attributes, so that no byte is converted and no filter runs. */
const ATTRIBUTES = "* -text -filter -ident !eol !working-tree-encoding !diff !merge\n";

const ABOUT_A_ROOT = ["index", "tree", "lock", "exclude", "rules", "pending"] as const;

/** The folder of the checkpoints, and the files of our own in it. Nothing here runs git. */
export class ShadowFolder {
  readonly folder: string;

  constructor(stateDir: string) {
    this.folder = join(stateDir, "checkpoints");
  }

  /** The path of a file of our own about a workspace or a call. */
  fileFor(subject: string, kind: (typeof ABOUT_A_ROOT)[number] | "ending"): string {
    return join(this.folder, "state", `${createHash("sha256").update(subject).digest("hex").slice(0, 24)}.${kind}`);
  }

  /** Removes those files of a workspace that is gone. What its checkpoints hold stays. */
  forget(root: string): void {
    for (const kind of ABOUT_A_ROOT) rmSync(this.fileFor(root, kind), { force: true });
  }

  create(): void {
    if (existsSync(join(this.folder, "HEAD"))) return;
    for (const name of ["objects", "refs/checkpoints", "info", "state", "scratch"]) {
      mkdirSync(join(this.folder, name), { recursive: true, mode: 0o700 });
    }
    writeFileSync(join(this.folder, ".gitignore"), "*\n");
    writeWhole(join(this.folder, "config"), CONFIG);
    writeWhole(join(this.folder, "info/attributes"), ATTRIBUTES);
    writeWhole(join(this.folder, "HEAD"), "ref: refs/heads/unborn\n");
  }

  /** Lends a folder that nobody else uses, so that a killed git leaves no lock in anyone's way. */
  async withScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
    this.create();
    const folder = join(this.folder, "scratch", randomUUID());
    mkdirSync(folder);
    try {
      return await work(folder);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

/** Another process sees all of it or none. */
export function writeWhole(path: string, content: string): void {
  const temporary = `${path}.${randomUUID()}.lock`;
  writeFileSync(temporary, content);
  renameSync(temporary, path);
}
