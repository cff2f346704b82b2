import { createHash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { asInput, fields, git, GitError, type GitOptions } from "./git.ts";
import { fromRaw, type RawPath } from "./raw-path.ts";
import type { FileChange } from "./types.ts";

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

export const LINK_MODE = "120000";
export const EXECUTABLE_MODE = "100755";

export interface Version {
  mode: string;
  blob: string;
}

export type Reader = (version: Version) => Promise<Buffer>;

/** Whether these bytes are that version's, going by git's name for them. */
export function holds({ blob }: Version, bytes: Buffer): boolean {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex") === blob;
}

export function isSame(a: Version | undefined, b: Version | undefined): boolean {
  return a?.blob === b?.blob && a?.mode === b?.mode;
}

export interface Delta {
  path: RawPath;
  from: Version | undefined;
  to: Version | undefined;
}

export function toChange({ path, from, to }: Delta): FileChange {
  return { path: fromRaw(path), change: from ? (to ? "modified" : "deleted") : "added" };
}

/** The git directory that holds the checkpoints. It shares nothing with the user's repository or git config. */
export class Shadow {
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

  git(args: readonly string[], { workspace, env, ...rest }: Partial<GitOptions> = {}): Promise<Buffer> {
    return git(args, {
      ...rest,
      cwd: workspace ?? this.folder,
      workspace,
      env: {
        GIT_DIR: this.folder,
        GIT_WORK_TREE: workspace,
        GIT_CONFIG_GLOBAL: "/dev/null",
        GIT_CONFIG_NOSYSTEM: "1",
        GIT_ATTR_NOSYSTEM: "1",
        GIT_LITERAL_PATHSPECS: "1",
        ...env,
      },
    });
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

  /** Writes an index as a tree, with a ref that keeps it from being collected. */
  async keep(options: Partial<GitOptions>): Promise<string> {
    const tree = (await this.git(["write-tree"], options)).toString().trim();
    const ref = join(this.folder, "refs/checkpoints", tree);
    if (!existsSync(ref)) {
      mkdirSync(join(this.folder, "refs/checkpoints"), { recursive: true });
      writeWhole(ref, `${tree}\n`);
    }
    return tree;
  }

  read({ blob }: Version): Promise<Buffer> {
    return this.git(["cat-file", "blob", blob]);
  }

  async store(bytes: Buffer): Promise<string> {
    return (await this.git(["hash-object", "-w", "--stdin"], { input: bytes })).toString().trim();
  }

  /** A tree of only these files, as one side has them. */
  treeOf(deltas: readonly Delta[], side: "from" | "to"): Promise<string> {
    const entries = deltas.flatMap(({ path, [side]: version }) =>
      version ? [`${version.mode} ${version.blob}\t${path}`] : [],
    );
    return this.withScratch(async (folder) => {
      const env = { GIT_INDEX_FILE: join(folder, "index") };
      await this.git(["update-index", "-z", "--index-info"], { env, input: asInput(entries) });
      return (await this.git(["write-tree"], { env })).toString().trim();
    });
  }

  async patchOf(deltas: readonly Delta[]): Promise<Buffer> {
    const trees = await Promise.all([this.treeOf(deltas, "from"), this.treeOf(deltas, "to")]);
    return this.git(["diff-tree", "-p", "--binary", "--no-renames", ...trees]);
  }

  /** Lends a reader of these versions. They are unpacked together, since starting git for each takes minutes. */
  withContents<T>(versions: readonly Version[], work: (read: Reader) => Promise<T>): Promise<T> {
    return this.withScratch(async (folder) => {
      const options = { workspace: folder, env: { GIT_INDEX_FILE: join(folder, "index") } };
      const entries = versions.map(({ blob }) => `100644 ${blob}\t${blob}`);
      if (entries.length > 0) {
        await this.git(["update-index", "-z", "--index-info"], { ...options, input: asInput(entries) });
        // What is damaged is left out, and reported when it is read.
        await this.git(["checkout-index", "--all"], options).catch(() => {});
      }
      return work((version) => readFile(join(folder, version.blob)).catch(() => this.read(version)));
    });
  }

  async deltas(before: string, after: string): Promise<Delta[]> {
    if (before === after) return [];
    const gone = `The checkpoints are missing from ${this.folder}, or damaged. Restore that folder from a backup.`;
    if (!existsSync(this.folder)) throw new Error(gone);
    const output = await this.git(["diff-tree", "-r", "-z", "--no-renames", before, after]).catch((cause: unknown) => {
      throw cause instanceof GitError ? new Error(gone, { cause }) : cause;
    });
    const parts = fields(output);
    return Array.from({ length: parts.length / 2 }, (_, index) => {
      const [fromMode, toMode, fromBlob, toBlob] = (parts[index * 2] ?? "").slice(1).split(" ");
      return { path: parts[index * 2 + 1] ?? "", from: versionOf(fromMode, fromBlob), to: versionOf(toMode, toBlob) };
    });
  }

  /** Applies the change from `base` to `other` to `own`. Gives nothing if they conflict or are binary. */
  merge(own: Buffer, base: Buffer, other: Buffer): Promise<Buffer | undefined> {
    return this.withScratch(async (folder) => {
      const paths = [own, base, other].map((bytes, index) => {
        writeFileSync(join(folder, `${index}`), bytes);
        return join(folder, `${index}`);
      });
      return this.git(["merge-file", "--stdout", ...paths]).catch((error: unknown) => {
        if (error instanceof GitError) return undefined;
        throw error;
      });
    });
  }
}

function versionOf(mode = "", blob = ""): Version | undefined {
  return Number(mode) === 0 ? undefined : { mode, blob };
}

/** Another process sees all of it or none. */
export function writeWhole(path: string, content: string): void {
  const temporary = `${path}.${randomUUID()}.lock`;
  writeFileSync(temporary, content);
  renameSync(temporary, path);
}
