import { existsSync, mkdtempSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { shellQuote } from "../../core/text.ts";
import { type Boundary, isWithin } from "../boundary.ts";
import { list, orAbsent, realPath } from "../lenient-fs.ts";
import { inheritedVariables, toolchains } from "../view/toolchains.ts";
import { type View, viewOf } from "../view/workspace.ts";
import { couldNotStart, type Driver, SandboxUnavailable } from "./driver.ts";
import { entry, proxyVariables, RELAY, variablesScript } from "./entry.ts";
import { limited, limitNote } from "./limits.ts";
import { markTree } from "./marked.ts";
import { findProgram, hostPath, rootsOf } from "./programs.ts";
import type { Plan } from "./sandbox-runtime-child.ts";
import { supervise } from "./supervise.ts";

const PACKAGE = "@anthropic-ai/sandbox-runtime";
const CHILD = fileURLToPath(new URL(`sandbox-runtime-child${extname(import.meta.url)}`, import.meta.url));
/** The library shows whatever is not denied, so these are the places where people keep their own files. */
const PERSONAL = ["/Users", "/Volumes", "/home", "/root", "/media", "/mnt", "/srv", "/run", "/tmp", "/var/tmp"];
/** The library would let every sandbox write here. */
const SHARED = ["/tmp/claude", "/private/tmp/claude"];

/** Seatbelt on macOS, bubblewrap on Linux. The library's own proxy is not used: traffic goes to ours. */
export const sandboxRuntime: Driver = {
  async start(launch, options) {
    const { boundary, proxy, cwd = boundary.root } = launch;
    const library = findLibrary(boundary);
    const port = await proxy?.listen();
    const view = await viewOf(launch, options);
    const newFolder = (name: string) => mkdtempSync(join(view.scratch, `${name}-`));
    const [home, temporary, relays] = [newFolder("home"), newFolder("tmp"), newFolder("run")];
    const { variables: mark, ...tree } = markTree();
    const script = variablesScript(view.scratch, {
      ...inheritedVariables(),
      HOME: home,
      TMPDIR: temporary,
      ...view.variables,
      // On Linux the library relays a port of its own to ours.
      ...proxyVariables(proxy, process.platform === "linux" ? RELAY.port : (port ?? 0)),
      ...options.env,
      ...launch.env,
      ...mark,
    });
    const argv = ["/usr/bin/env", "-i", "/bin/sh", script, ...entry(limited(launch.argv, options), { relay: false })];
    const plan: Plan = {
      config: {
        network: { allowedDomains: [], deniedDomains: [], httpProxyPort: port, socksProxyPort: port },
        filesystem: fileRules({ ...view, writable: [...view.writable, home, temporary] }, boundary, library),
      },
      command: `cd ${shellQuote(cwd)} && exec ${argv.map(shellQuote).join(" ")}`,
    };
    writeFileSync(join(view.scratch, "plan.json"), JSON.stringify(plan));
    return supervise({
      ...tree,
      program: process.execPath,
      args: [CHILD],
      // Not the workspace, which the library would litter with placeholders for the files that it protects.
      cwd: view.scratch,
      env: {
        PATH: hostPath(...rootsOf(boundary)).join(delimiter),
        HOME: homedir(),
        TMPDIR: relays,
        SHLVL: "1",
        ...mark,
      },
      attend: view.attend,
      failed: (stderr) => couldNotStart("sandbox-runtime", stderr),
    });
  },

  note(control, enforced) {
    if (control === "files") return "Outside home, temporary and mounted folders, what you can read stays readable.";
    if (control === "kill" && !enforced) return "A process that leaves its process group is missed. It stays confined.";
    return limitNote(control, enforced);
  },
};

/** The library's folder, once it and the programs that it runs are found. */
function findLibrary(boundary: Boundary): string {
  const main = orAbsent(() => fileURLToPath(import.meta.resolve(PACKAGE)));
  if (!main) {
    throw new SandboxUnavailable(
      `The "sandbox-runtime" back end needs the package ${PACKAGE}.`,
      `Install it beside fairlead with \`npm install ${PACKAGE}@0.0.84\` (add -g if fairlead is global).`,
    );
  }
  const missing = (process.platform === "linux" ? ["bwrap", "socat", "rg"] : []).find(
    (name) => !findProgram(name, ...rootsOf(boundary)),
  );
  if (missing) {
    throw new SandboxUnavailable(
      `On Linux the "sandbox-runtime" back end needs \`${missing}\` on the PATH.`,
      'Run `sudo apt-get install bubblewrap socat ripgrep`, or set sandbox.backend to "bubblewrap".',
    );
  }
  return dirname(dirname(main));
}

function fileRules(view: View, boundary: Boundary, library: string): Plan["config"]["filesystem"] {
  const tools = toolchains(boundary);
  // Marked as literal, or a name with `*` or `[` in it would be read as a pattern.
  const literal = (paths: string[]) =>
    [...new Set(paths.flatMap((path) => realPath(path) ?? []))].map((path) => ({ path, literal: true as const }));
  // On Linux a readable folder would cover a writable one inside it.
  const besideWritable = (path: string): string[] => {
    if ([...view.writable, ...view.hiddenAround].some((folder) => isWithin(folder, path))) return [];
    if (!view.writable.some((folder) => isWithin(path, folder))) return [path];
    return list(path).flatMap((item) => (item.isSymbolicLink() ? [] : besideWritable(join(path, item.name))));
  };
  const personal = [...PERSONAL, homedir(), tmpdir()].filter((path) => path !== "/");
  return {
    denyRead: literal([...personal, ...view.hiddenAround, ...view.hidden, ...tools.hidden]),
    allowRead: literal([...view.writable, ...[...view.shown, ...tools.shown, library].flatMap(besideWritable)]),
    allowWrite: literal(view.writable),
    denyWrite: literal([...view.frozen, ...view.hidden, ...SHARED.filter((path) => existsSync(path))]),
  };
}
