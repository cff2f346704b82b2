import { mkdirSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { type Mock, startMock } from "./mock.ts";
import type { Options } from "./options.ts";

/** Linux's numbers for tmpfs and ramfs. */
const MEMORY_FILE_SYSTEMS = [0x01021994, 0x858458f6];

/** What every measurement works with. */
export interface Lab {
  options: Options;
  mock: Mock;
  /** An empty folder, which lasts until `close` at most. */
  newFolder(): string;
  close(): void;
}

export async function openLab(options: Options): Promise<Lab> {
  mkdirSync(options.folder, { recursive: true });
  if (MEMORY_FILE_SYSTEMS.includes(statfsSync(options.folder).type)) {
    throw new Error(`${options.folder} is in memory, where a sync is free. Give --dir a folder on a disk.`);
  }
  const root = mkdtempSync(join(options.folder, "bench-"));
  const mock = await startMock();
  return {
    options,
    mock,
    newFolder: () => mkdtempSync(join(root, "job-")),
    close() {
      mock.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
