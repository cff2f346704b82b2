import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { cacheFolder } from "./cache.ts";

const prefix = join(cacheFolder, "llama.cpp");

const canStart = (program: string) => !spawnSync(program, ["--help"], { stdio: "ignore" }).error;

/** One of llama.cpp's programs: from PATH, else from the cache, into which micromamba installs it if need be. */
export function findProgram(name: "llama-server" | "llama-quantize"): string {
  const cached = join(prefix, "bin", name);
  const found = [name, cached].find(canStart);
  if (found) return found;
  if (!canStart("micromamba")) {
    throw new Error(
      `${name} is not on PATH. Install llama.cpp (\`brew install llama.cpp\`, or \`conda install -c conda-forge llama.cpp\`), ` +
        "or install micromamba and this command will fetch it.",
    );
  }
  console.log(`Installing llama.cpp from conda-forge into ${prefix}`);
  const args = [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    prefix,
    "--override-channels",
    "-c",
    "conda-forge",
    "llama.cpp",
  ];
  if (spawnSync("micromamba", args, { stdio: "inherit" }).status === 0 && canStart(cached)) return cached;
  throw new Error(`micromamba could not install llama.cpp. Install it another way, so that ${name} is on PATH.`);
}
