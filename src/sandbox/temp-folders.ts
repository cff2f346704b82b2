import { createHash } from "node:crypto";
import { lstatSync, mkdtempSync, readlinkSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { isRecord } from "../core/json.ts";
import { list, orAbsent } from "./lenient-fs.ts";

const inUse = new Set<string>();
const swept = new Set<string>();
const removeAll = () => inUse.forEach(removeTempFolder);
let family: string | undefined;

/** A private folder that goes when this process exits. If it is killed, the next process to make one there removes it. */
export function makeTempFolder(parent: string): string {
  if (!swept.has(parent)) sweep(parent);
  const folder = mkdtempSync(tempPrefix(parent));
  if (inUse.size === 0) process.on("exit", removeAll);
  inUse.add(folder);
  return folder;
}

export function removeTempFolder(folder: string): void {
  orAbsent(() => rmSync(folder, { recursive: true }));
  inUse.delete(folder);
  if (inUse.size === 0) process.off("exit", removeAll);
}

/** A folder's path, but for its last six characters. */
export function tempPrefix(parent: string): string {
  return join(parent, `${familyName()}-${process.pid}-`);
}

/** Machines and containers may share a temporary folder, and a process id means something only in its own. */
function familyName(): string {
  if (family !== undefined) return family;
  const place = `${hostname()} ${orAbsent(() => readlinkSync("/proc/self/ns/pid"))}`;
  return (family = `fairlead-${createHash("sha256").update(place).digest("hex").slice(0, 8)}`);
}

function sweep(parent: string): void {
  swept.add(parent);
  const pattern = new RegExp(String.raw`^${familyName()}-(\d+)-\w{6}$`);
  for (const { name } of list(parent)) {
    const pid = pattern.exec(name)?.[1];
    if (pid === undefined || !hasEnded(Number(pid))) continue;
    const path = join(parent, name);
    const stats = orAbsent(() => lstatSync(path));
    if (stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid))
      orAbsent(() => rmSync(path, { recursive: true }));
  }
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return isRecord(error) && error.code === "ESRCH";
  }
}
