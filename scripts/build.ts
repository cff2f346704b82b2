// Compiles src/ into dist/.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
execFileSync("tsc", { stdio: "inherit", shell: process.platform === "win32" });
