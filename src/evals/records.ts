import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

export async function makeEvalsFolder(stateDir: string): Promise<string> {
  if (await mkdir(stateDir, { recursive: true, mode: 0o700 })) await writeFile(join(stateDir, ".gitignore"), "*\n");
  const folder = join(stateDir, "evals");
  if (await mkdir(folder, { recursive: true, mode: 0o700 })) await writeFile(join(folder, ".gitignore"), "*\n");
  return folder;
}

/** Whole or not at all, whenever the process is killed. */
export async function saveRecord(file: string, value: unknown): Promise<void> {
  await writeFile(`${file}.part`, JSON.stringify(value), { flush: true });
  await rename(`${file}.part`, file);
}

export async function loadRecord<T>(file: string): Promise<T | undefined> {
  return existsSync(file) ? JSON.parse(await readFile(file, "utf8")) : undefined;
}
