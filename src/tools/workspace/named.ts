import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { codeOf, ToolError } from "../../core/errors.ts";
import type { Fact } from "../../core/journal/facts.ts";
import { isRecord } from "../../core/json.ts";
import type { CallContext, ToolContext } from "../../core/tool-context.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { makePrivateFolder, realOf } from "../../sandbox/paths.ts";
import { folderName, principalFolder } from "../folder-names.ts";
import { Ledger } from "../provenance/ledger.ts";
import { ShadowFolder } from "./shadow-folder.ts";

const KEY = "workspace.named";
const FOLDER = "workspaces";

/** The copies under way in this process, by their root. */
const making = new Map<string, Promise<void>>();

/** A workspace that runs ask for by name: a folder under the state folder. Each principal has names of its own. */
export class NamedWorkspace {
  readonly root: string;
  readonly #name: string;
  readonly #stateDir: string;
  /** Says that it was made. It lies apart, so that it outlasts a removal of all the workspaces. */
  readonly #receipt: string;

  static of(stateDir: string, { workspace, principal }: Pick<CallContext, "workspace" | "principal">) {
    if (workspace === undefined) return undefined;
    return new NamedWorkspace(realOf(stateDir), principalFolder(principal), workspace);
  }

  /** The workspace that a tree's calls have used, if they used one. */
  static usedBy(facts: readonly Fact[]): NamedWorkspace | undefined {
    const value = facts.filter((fact) => fact.type === "state").find(({ key }) => key === KEY)?.value;
    if (!isRecord(value) || typeof value.root !== "string" || typeof value.name !== "string") return undefined;
    const stateDir = resolve(value.root, "../../../..");
    const owner = relative(join(stateDir, FOLDER), resolve(value.root, "../.."));
    const found = new NamedWorkspace(stateDir, owner, value.name);
    return found.root === value.root && isNamedRoot(stateDir, found.root) ? found : undefined;
  }

  private constructor(stateDir: string, owner: string, name: string) {
    this.#name = name;
    this.#stateDir = stateDir;
    // One level down, so that what is renamed into place is never empty, and cannot replace another process's.
    this.root = join(stateDir, FOLDER, owner, folderName(name), "files");
    this.#receipt = join(stateDir, `${FOLDER}-made`, owner, folderName(name));
  }

  isNamed(name: string): boolean {
    return name === this.#name;
  }

  /** Throws if it has been lost. */
  exists(context: CallContext): boolean {
    // Asked first: another process may be between making the one and the other.
    const hasReceipt = existsSync(this.#receipt);
    if (existsSync(this.root)) return true;
    if (!hasReceipt && !isOnRecord(context)) return false;
    const fix =
      this.isNamed(context.runId) || isOnRecord(context)
        ? "start a new run"
        : `remove ${this.#receipt} to start again from a new copy`;
    const message = `The workspace ${this.root} is gone, with what was done in it. Restore it from a backup, or ${fix}.`;
    throw new ToolError(message, { kind: "fatal" });
  }

  /** Makes it if it is new, and puts its use on record. `fill` must create the folder that it is given. */
  async prepare(context: ToolContext, fill: (folder: string) => Promise<void>): Promise<void> {
    if (!this.exists(context)) {
      const made = making.get(this.root) ?? this.#make(fill).finally(() => making.delete(this.root));
      making.set(this.root, made);
      await made;
    }
    if (isOnRecord(context)) return;
    if (!existsSync(this.#receipt)) {
      this.#makeFolderFor(this.#receipt);
      writeFileSync(this.#receipt, "");
    }
    await context.record({ type: "state", key: KEY, value: { name: this.#name, root: this.root } });
  }

  /** Removes its files and their labels. What the checkpoints hold stays. */
  async remove(): Promise<void> {
    await rm(dirname(this.root), { recursive: true, force: true });
    const ledger = new Ledger(this.#stateDir);
    ledger.remove(ledger.around("workspaces", this.root));
    new ShadowFolder(this.#stateDir).forget(this.root);
    rmSync(this.#receipt, { force: true });
  }

  /** All or nothing, so that a crash leaves no half of a copy. */
  #make(fill: (folder: string) => Promise<void>): Promise<void> {
    return new ShadowFolder(this.#stateDir).withScratch(async (scratch) => {
      await fill(join(scratch, "files"));
      this.#makeFolderFor(dirname(this.root));
      await rename(scratch, dirname(this.root)).catch((error: unknown) => {
        if (codeOf(error) !== "ENOTEMPTY" && codeOf(error) !== "EEXIST") throw error;
      });
    });
  }

  #makeFolderFor(path: string): void {
    makePrivateFolder(resolve(path, "../.."));
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  }
}

export function isNamedRoot(stateDir: string, root: string): boolean {
  return isWithin(join(stateDir, FOLDER), root);
}

function isOnRecord({ facts }: CallContext): boolean {
  return facts("state").some(({ key }) => key === KEY);
}
