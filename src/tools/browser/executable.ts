import { basename, resolve } from "node:path";
import { ToolError } from "../../core/errors.ts";
import { findProgram, isExecutable } from "../../sandbox/backends/programs.ts";
import type { BrowserSetup } from "./setup.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome"];
const PLACES = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];
/** Debian's script needs files in /etc that a sandbox lacks, and adds flags that load extensions. */
const BEHIND_SCRIPT: Record<string, string> = { "/usr/bin/chromium": "/usr/lib/chromium/chromium" };

/** The program to start. A search never gives one in `roots`, where a command could plant it. */
export function findChromium(
  { executable, sandbox }: Pick<BrowserSetup, "executable" | "sandbox">,
  ...roots: string[]
): string {
  if (sandbox.backend === "oci") return executable ?? "chromium";
  const named = (name: string) => (name === basename(name) ? findProgram(name, ...roots) : resolve(name));
  const found = (executable === undefined ? [...NAMES, ...PLACES] : [executable])
    .map(named)
    .find((path) => path !== undefined && isExecutable(path));
  if (found === undefined) {
    const problem =
      executable === undefined
        ? "Chromium is not installed"
        : `\`browser.executable\` is ${executable}, which is not a program`;
    const remedy =
      "Install it with `sudo apt-get install chromium` (or dnf, pacman, brew), or set `browser.executable` to its path.";
    throw new ToolError(`The browser cannot start: ${problem}. ${remedy}`, { kind: "fatal" });
  }
  const binary = BEHIND_SCRIPT[found];
  return binary !== undefined && isExecutable(binary) ? binary : found;
}
