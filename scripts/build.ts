// Builds src/ and its types into dist/, and the console into dist/console/.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { build } from "vite";
import { bundle } from "./bundle.ts";

rmSync("dist", { recursive: true, force: true });
execFileSync("tsc", ["--emitDeclarationOnly"], { stdio: "inherit", shell: process.platform === "win32" });
await bundle();
await build({ configFile: "console/vite.config.ts" });
