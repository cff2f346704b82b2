// Compiles src/ into dist/, and the console into dist/console/.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "vite";
import { bundleSdks } from "./bundle-sdks.ts";

rmSync("dist", { recursive: true, force: true });
execFileSync("tsc", { stdio: "inherit", shell: process.platform === "win32" });
await bundleSdks();
await build({ configFile: "console/vite.config.ts" });
