import { constants } from "node:fs";
import { lstat, mkdir, readdir, readFile, realpath, writeFile } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Download } from "playwright-core";
import { messageOf } from "../../core/errors.ts";
import type { BrowserState } from "../../core/gui.ts";
import { mix } from "../../core/labels.ts";
import { sliceText } from "../../core/text.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import { accessTo, type Boundary } from "../../sandbox/boundary.ts";
import { explainFileError, locate } from "../files/locate.ts";
import { placeOf, WorkspaceLabels } from "../provenance/workspace-labels.ts";
import type { Credentials } from "./credentials.ts";
import type { BrowserSetup } from "./setup.ts";

const FOLDER = "downloads";
const MAX_MB = 50;
const MAX_WAITING = 10;
const FINISH_MS = 5000;
const TOO_LARGE = `it is larger than ${MAX_MB} MB`;

type Change = Extract<NonNullable<BrowserState["changes"]>[number], { url: string }>;
type Ending = { file: string } | { reason: string };

/** One part of a path, which is not hidden and is no option to a command. */
export function safeName(suggested: string): string {
  const name = suggested.replace(/[^\p{L}\p{N}._-]+/gu, "_").replace(/^[._-]+|\.+$/g, "");
  const extension = /\.[a-z\d]{1,10}$/i.exec(name)?.[0] ?? "";
  return (sliceText(name.slice(0, name.length - extension.length), 0, 60) || "download") + extension;
}

/** What Chromium has fetched into its own folder, until a call moves it to the workspace. */
export class Downloads {
  readonly #setup: BrowserSetup;
  readonly #credentials: Credentials;
  /** With how each has ended, if it has. */
  readonly #waiting = new Map<Download, Ending | undefined>();
  readonly #awaited = new WeakSet<Download>();
  /** Those that a result has said are ready to save. */
  readonly #offered = new WeakSet<Download>();
  #dropped: Change[] = [];

  constructor(setup: BrowserSetup, credentials: Credentials) {
    this.#setup = setup;
    this.#credentials = credentials;
  }

  get underway(): number {
    return [...this.#waiting.values()].filter((ending) => !ending).length;
  }

  get isEmpty(): boolean {
    return this.#waiting.size === 0;
  }

  add(download: Download, folder: string): void {
    if (this.#waiting.size >= MAX_WAITING) {
      const url = this.#credentials.url(download.url(), 200);
      this.#dropped = [{ type: "download-failed", url, reason: `${MAX_WAITING} others are waiting to be saved` }];
      return void discard(download);
    }
    this.#waiting.set(download, undefined);
    void follow(download, folder).then((ending) => this.#waiting.set(download, ending));
  }

  /** A navigation fails a moment before the download that it has become is announced. */
  async expectOne(): Promise<void> {
    for (let tries = 0; tries < 50 && this.#fresh().length + this.#dropped.length === 0; tries++) await sleep(20);
  }

  #fresh(): Download[] {
    return [...this.#waiting.keys()].filter((download) => !this.#awaited.has(download));
  }

  /** Saves those that have ended, or names them once as `held`. Each is waited for once, for a few seconds. */
  async collect(context: ToolContext, maySave: boolean): Promise<{ changes: Change[]; held: string[] }> {
    const fresh = this.#fresh();
    const deadline = performance.now() + FINISH_MS;
    while (fresh.some((download) => !this.#waiting.get(download)) && performance.now() < deadline)
      await sleep(20, undefined, { signal: context.signal });
    const changes = this.#dropped.splice(0);
    const held: string[] = [];
    for (const [download, ending] of this.#waiting) {
      this.#awaited.add(download);
      if (!ending) continue;
      if ("file" in ending && !maySave) {
        if (!this.#offered.has(download)) held.push(this.#nameOf(download));
        this.#offered.add(download);
        continue;
      }
      this.#waiting.delete(download);
      const url = this.#credentials.url(download.url(), 200);
      const saved =
        "file" in ending
          ? await this.#save(download, ending.file, context).catch((error: unknown) => ({ reason: messageOf(error) }))
          : ending;
      changes.push("path" in saved ? { type: "download", url, ...saved } : { type: "download-failed", url, ...saved });
      await discard(download);
    }
    return { changes, held };
  }

  #nameOf(download: Download): string {
    return safeName(this.#credentials.scrub(download.suggestedFilename()));
  }

  async #save(download: Download, file: string, context: ToolContext): Promise<{ path: string; bytes: number }> {
    const { workspace, place } = this.#setup;
    const data = await readFile(file, { flag: constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK });
    const name = this.#nameOf(download);
    const source = URL.parse(download.url().replace(/^blob:/, ""))?.hostname || "browser";
    const { value: path } = await workspace.change(context, async (boundary) => {
      const free = await freePlace(boundary, name);
      const labels = mix(context.labels, [{ kind: "untrusted", source }]);
      new WorkspaceLabels(placeOf(place, context), boundary.root).willWrite(free.real, labels);
      await mkdir(dirname(free.real), { recursive: true }).catch(explainFileError);
      await writeFile(free.real, data, { flag: "wx" }).catch(explainFileError);
      return free.name;
    });
    await context.record({ type: "artifact", path, bytes: data.length });
    return { path, bytes: data.length };
  }
}

async function freePlace(boundary: Boundary, name: string) {
  const { real: folder } = await locate(boundary, FOLDER, "write");
  const extension = extname(name);
  for (let count = 1; count <= 10_000; count++) {
    const candidate = count === 1 ? name : `${name.slice(0, name.length - extension.length)}-${count}${extension}`;
    if (accessTo(boundary, join(folder, candidate)) !== "write") continue;
    const place = await locate(boundary, join(folder, candidate), "unlink");
    if (!place.stats) return place;
  }
  throw new Error(`${FOLDER}/ has no free name for it`);
}

/** Never rejects. A download's size is not announced, so the folder is watched as it grows. */
async function follow(download: Download, folder: string): Promise<Ending> {
  let isTooLarge = false;
  const check = async () => {
    const partial = (await readdir(folder)).filter((name) => name.endsWith(".crdownload"));
    const sizes = await Promise.all(partial.map(async (name) => (await lstat(join(folder, name))).size));
    if (sizes.some((size) => size > MAX_MB * 2 ** 20)) {
      isTooLarge = true;
      await download.cancel();
    }
  };
  const timer = setInterval(() => void check().catch(() => {}), 100).unref();
  try {
    const file = await download.path();
    const stats = await lstat(file);
    // The browser writes this folder, and must not have the host follow a link out of it.
    if (!stats.isFile() || dirname(await realpath(file)) !== folder) return { reason: "it is not a file" };
    return stats.size > MAX_MB * 2 ** 20 ? { reason: TOO_LARGE } : { file };
  } catch {
    return { reason: isTooLarge ? TOO_LARGE : "it was refused or cut off" };
  } finally {
    clearInterval(timer);
  }
}

async function discard(download: Download): Promise<void> {
  await download.cancel().catch(() => {});
  await download.delete().catch(() => {});
}
