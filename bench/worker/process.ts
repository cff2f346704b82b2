import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Driver, Open } from "../drivers/driver.ts";
import type { Job } from "./job.ts";
import type { BenchTool } from "./tools.ts";

export const storeOf = (job: Job) => join(job.folder, "store");
export const resultFileIn = (folder: string) => join(folder, "result.json");

export async function openDriver(job: Job, tools: BenchTool[]): Promise<Driver> {
  const { open }: { open: Open } = await import(`../${job.driver}`);
  mkdirSync(storeOf(job), { recursive: true });
  return open({ baseUrl: job.baseUrl, tools, folder: storeOf(job), variant: job.variant });
}

/** Hands the result to the harness and exits, whatever a driver has left open. */
export function finish(job: Pick<Job, "folder">, result: object): never {
  writeFileSync(resultFileIn(job.folder), JSON.stringify(result));
  process.exit(0);
}
