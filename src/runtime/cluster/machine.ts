import { randomBytes } from "node:crypto";
import { linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

/** A name that is kept in the state folder, and so lasts exactly as long as the checkpoints and workspaces there. */
export function machineAt(stateDir: string): string {
  const [file, fresh] = [join(stateDir, "machine"), `${hostname()}-${randomBytes(4).toString("hex")}`];
  try {
    if (mkdirSync(stateDir, { recursive: true, mode: 0o700 })) writeFileSync(join(stateDir, ".gitignore"), "*\n");
    writeFileSync(`${file}.${fresh}`, fresh);
    // Unlike a write, a link fails if the file is there, and never shows it half made.
    linkSync(`${file}.${fresh}`, file);
  } catch {
    // It has its name already, or the disk is read-only.
  }
  try {
    rmSync(`${file}.${fresh}`, { force: true });
  } catch {
    // On a read-only disk it was never written.
  }
  return readMachine(stateDir) ?? fresh;
}

/** The name that a state folder has been given, if any. */
export function readMachine(stateDir: string): string | undefined {
  try {
    return readFileSync(join(stateDir, "machine"), "utf8").trim() || undefined;
  } catch {
    return undefined;
  }
}
