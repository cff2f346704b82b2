import type { Config } from "../../config/config.ts";
import { messageOf } from "../../core/errors.ts";
import { findProgram } from "../../sandbox/backends/programs.ts";
import { createSandbox } from "../../sandbox/create.ts";
import { isFolder } from "../../sandbox/lenient-fs.ts";
import type { Control } from "../../sandbox/sandbox.ts";
import { findChromium } from "../../tools/browser/executable.ts";
import { PACKAGES } from "../../tools/desktop/driver.ts";
import type { Check } from "./check.ts";

const CONFINED = new Set(["shell", "browser", "desktop"]);

const CONTROLS: Record<Control, string> = {
  files: "files outside the workspace",
  network: "the network",
  kill: "ending every process",
  memory: "a memory limit",
  processes: "a process limit",
};

export function checkWorkspace({ workspace }: Config): Check[] {
  if (isFolder(workspace)) return [];
  const remedy = "Create it, or set `workspace` to one.";
  return [{ name: "workspace", status: "failed", message: `${workspace} is not a folder`, remedy }];
}

/** The sandbox is looked at in any case, but is a problem only where something needs it. */
export async function checkSandbox({ builtins, servers, workspace, sandbox: options }: Config): Promise<Check[]> {
  const name = "sandbox";
  const hasCommands =
    builtins?.use.some((each) => CONFINED.has(each)) ||
    builtins?.checks?.length ||
    builtins?.sandbox?.setup ||
    builtins?.fileChecks;
  const isNeeded =
    hasCommands || Object.values(servers).some((server) => server.status === "enabled" && "sandbox" in server.options);
  const sandbox = createSandbox(options);
  const report = await sandbox.probe({ workspace });
  if (!report.usable) {
    const message = `${sandbox.backend} cannot be used${isNeeded ? "" : ", though nothing needs it yet"}: ${report.problem}`;
    return [{ name, status: isNeeded ? "failed" : "skipped", message, remedy: report.remedy }];
  }
  const hosts = options.allowedHosts?.join(", ") || "no host";
  const summary = sandbox.confines
    ? `${sandbox.backend}, reaching ${hosts}`
    : "none: commands run on this machine, and ask";
  const controls = Object.entries<string>(CONTROLS).map(([control, label]): Check => {
    const { enforced, note } = new Map(Object.entries(report.controls)).get(control) ?? {};
    return {
      name,
      status: enforced ? "ok" : "warning",
      message: `${label}: ${enforced ? "enforced" : "not enforced"}`,
      remedy: note,
    };
  });
  return [{ name, status: sandbox.confines ? "ok" : "warning", message: summary }, ...(isNeeded ? controls : [])];
}

/** Whether the programs behind the browser and the desktop are there. Those of a container are in its image. */
export async function checkScreens({ builtins, sandbox: options }: Config): Promise<Check[]> {
  if (!builtins || options.backend === "oci") return [];
  const { use, workspace = ".", browser, desktop } = builtins;
  const checks: Check[] = [];
  try {
    const sandbox = createSandbox(options);
    if (use.includes("browser"))
      checks.push({ name: "browser", status: "ok", message: findChromium({ ...browser, sandbox }, workspace) });
  } catch (error) {
    checks.push({ name: "browser", status: "failed", message: messageOf(error) });
  }
  if (!use.includes("desktop") || !desktop) return checks;
  const [application = ""] = desktop.command;
  const wanted = [...Object.keys(PACKAGES), ...(application.includes("/") ? [] : [application])];
  const missing = wanted.filter((program) => !findProgram(program, workspace));
  if (missing.length === 0) return [...checks, { name: "desktop", status: "ok", message: application }];
  const remedy = `On Debian or Ubuntu, \`sudo apt-get install ${Object.values(PACKAGES).join(" ")}\` brings all but the application.`;
  return [...checks, { name: "desktop", status: "failed", message: `not on the PATH: ${missing.join(", ")}`, remedy }];
}
