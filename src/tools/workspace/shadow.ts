import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { realOf } from "../../sandbox/paths.ts";
import { asInput, fields, git, GitError, type GitOptions } from "./git.ts";
import { fromRaw, type RawPath } from "./raw-path.ts";
import { ShadowFolder, writeWhole } from "./shadow-folder.ts";
import type { FileChange, WorkspaceOptions } from "./types.ts";

export const LINK_MODE = "120000";
export const EXECUTABLE_MODE = "100755";

/** `workspace` is the work tree, for a command that needs one. */
export type ShadowGitOptions = Partial<Pick<GitOptions, "env" | "input" | "signal">> & { workspace?: string };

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
export class Shadow extends ShadowFolder {
  readonly #home: string;

  /** `root` is the original workspace, whichever copy of it is checkpointed. */
  constructor({ root, stateDir }: Pick<WorkspaceOptions, "root" | "stateDir">) {
    super(realOf(stateDir));
    this.#home = realOf(root);
  }

  git(args: readonly string[], { workspace, env, ...rest }: ShadowGitOptions = {}): Promise<Buffer> {
    return git(args, {
      ...rest,
      cwd: workspace ?? this.folder,
      roots: [this.#home, workspace ?? []].flat(),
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

  /** Writes an index as a tree, with a ref that keeps it from being collected. */
  async keep(options: ShadowGitOptions): Promise<string> {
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
