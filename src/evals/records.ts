import { existsSync, readdirSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { placeIn, storeIn } from "./candidate.ts";

// Under the state folder: evals/trials/RUN_ID/ for each trial, and a folder beside trials/ for each eval.

export async function makeEvalsFolder(stateDir: string): Promise<string> {
  if (await mkdir(stateDir, { recursive: true, mode: 0o700 })) await writeFile(join(stateDir, ".gitignore"), "*\n");
  const folder = join(stateDir, "evals");
  if (await mkdir(folder, { recursive: true, mode: 0o700 })) await writeFile(join(folder, ".gitignore"), "*\n");
  return folder;
}

export function trialFolder(stateDir: string, runId: string): string {
  return join(stateDir, "evals", "trials", runId);
}

/** The store of the one trial whose run's id starts so. */
export function findTrialStore(stateDir: string, id: string): string | undefined {
  const all = trialFolder(stateDir, "");
  const start = id.startsWith("run_") ? id : `run_${id}`;
  const [runId, ...others] = existsSync(all) ? readdirSync(all).filter((name) => name.startsWith(start)) : [];
  const store = runId === undefined || others.length > 0 ? undefined : storeIn(placeIn(join(all, runId)));
  return store !== undefined && existsSync(store) ? store : undefined;
}

/** Whole or not at all, whenever the process is killed. */
export async function saveRecord(file: string, value: unknown): Promise<void> {
  await writeFile(`${file}.part`, JSON.stringify(value), { flush: true });
  await rename(`${file}.part`, file);
}

export async function loadRecord<T>(file: string): Promise<T | undefined> {
  return existsSync(file) ? JSON.parse(await readFile(file, "utf8")) : undefined;
}
