import { execFile } from "node:child_process";
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

const VERSION = "2.4.1";
const VENV = join(import.meta.dirname, `../../node_modules/.cache/python-mcp-${VERSION}`);
const run = promisify(execFile);

export const PYTHON = join(VENV, "bin/python");

const isReady = () => existsSync(join(VENV, "ready")) && existsSync(PYTHON);

/** Gives `PYTHON` the MCP SDK. It is built aside and moved in, since two test files may ask at once. */
export async function installPythonSdk() {
  if (isReady()) return;
  const aside = `${VENV}-${process.pid}`;
  await run("python3", ["-m", "venv", "--clear", aside]);
  await run(join(aside, "bin/python"), ["-m", "pip", "install", "--quiet", `mcp==${VERSION}`]);
  writeFileSync(join(aside, "ready"), "");
  if (isReady()) return rmSync(aside, { recursive: true });
  rmSync(VENV, { recursive: true, force: true });
  renameSync(aside, VENV);
}
