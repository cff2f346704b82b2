import { randomUUID } from "node:crypto";
import { isWithin } from "../boundary.ts";
import { type View, viewOf } from "../view/workspace.ts";
import { type Driver, SandboxUnavailable } from "./driver.ts";
import { entry, proxyVariables, RELAY, variablesScript } from "./entry.ts";
import { DEFAULT_LIMITS } from "./limits.ts";
import { findProgram, outputOf, rootsOf } from "./programs.ts";
import { supervise } from "./supervise.ts";

const HOME = "/home/sandbox";
const ISOLATION = ["--network=none", "--cap-drop=ALL", "--security-opt=no-new-privileges", "--read-only"];

/** A container for each launch. The system and the toolchains are the image's, not the host's. */
export const oci: Driver = {
  async start(launch, options) {
    const { boundary, proxy } = launch;
    const { image = "", memoryMb = DEFAULT_LIMITS.memoryMb, processes = DEFAULT_LIMITS.processes } = options;
    const engines = options.engine ? [options.engine] : ["podman", "docker"];
    const engine = engines.find((each) => findProgram(each, ...rootsOf(boundary)));
    const program = engine && findProgram(engine, ...rootsOf(boundary));
    if (!program) {
      throw new SandboxUnavailable(
        `The "oci" back end needs ${engines.join(" or ")} on the PATH.`,
        "Install one, as with `sudo apt-get install podman uidmap`, or choose another sandbox.backend.",
      );
    }
    const view = await viewOf(launch, options);
    // A file, since the command line is public and the engine's own environment must stay the user's.
    const variables = { HOME, ...view.variables, ...proxyVariables(proxy, RELAY.port), ...options.env, ...launch.env };
    const script = variablesScript(view.scratch, variables);

    const name = `fairlead-${randomUUID()}`;
    const isPodman = engine === "podman";
    const runtime = options.runtime ? [`--runtime=${options.runtime}`] : [];
    const remove = ["rm", "--force", ...(isPodman ? ["--time=0"] : []), name];
    const [uid, gid] = [process.getuid?.() ?? 0, process.getgid?.() ?? 0];
    return supervise({
      program,
      args: [
        ["run", "--rm", "--interactive", "--pull=never", "--log-driver=none", `--name=${name}`],
        runtime,
        ISOLATION,
        // Podman would pass on the host's proxy variables, and they may hold a password.
        isPodman ? ["--http-proxy=false"] : [],
        isPodman && uid !== 0 ? ["--userns=keep-id"] : [`--user=${uid}:${gid}`],
        // The ulimits hold where cgroups are not delegated. Docker would count the user's processes on the host too.
        [`--memory=${memoryMb}m`, `--pids-limit=${processes}`],
        isPodman ? [`--ulimit=nproc=${processes}`] : [],
        ["/tmp", HOME].map((path) => `--tmpfs=${path}:rw,exec,mode=1777`),
        mounts(view),
        proxy ? [mount(proxy.socketPath, RELAY.socket, "read")] : [],
        [`--workdir=${launch.cwd ?? boundary.root}`, "--entrypoint=/bin/sh", image, script],
        // Set inside, since the runtime itself cannot start under a small limit.
        entry(["/bin/sh", "-c", `ulimit -d ${memoryMb * 1024}; exec "$@"`, "sandbox", ...launch.argv], {
          relay: proxy !== undefined,
        }),
      ].flat(),
      env: process.env,
      reap: () => outputOf(program, remove),
      watchdog: { script: 'exec "$@"', args: [program, ...remove] },
      attend: view.attend,
      failed: (stderr) =>
        new SandboxUnavailable(
          `${engine} could not start a container: ${stderr.replace(/\.?$/, ".")}`,
          `Images are never pulled for you: run \`${engine} pull ${image}\` if it is missing. ` +
            `Then check that \`${[engine, "run --rm", ...runtime, image].join(" ")} bash -c true\` works.`,
        ),
    });
  },

  note(control, enforced) {
    if (control === "memory" && enforced)
      return "For each process, and for their sum only where the engine has cgroups.";
    if (control === "memory" || control === "processes") {
      return enforced ? undefined : "It needs cgroup v2, with its controllers delegated to this user.";
    }
    return undefined;
  },
};

function mount(source: string, target: string, access: "read" | "write"): string {
  const fields = ["type=bind", `source=${source}`, `target=${target}`, ...(access === "read" ? ["readonly"] : [])];
  return `--mount=${fields.map((field) => (/[",]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field)).join(",")}`;
}

/** The engines order mounts by depth, and refuse two on one path. */
function mounts(view: View): string[] {
  const isFrozen = (path: string) => view.frozen.some((other) => isWithin(other, path));
  const isSeen = (path: string) => [...view.writable, ...view.shown].some((other) => isWithin(other, path));
  const byTarget = new Map<string, string>();
  for (const path of [...view.writable, ...view.pinned.filter((each) => !isFrozen(each))]) {
    byTarget.set(path, mount(path, path, "write"));
  }
  for (const path of [...view.shown, ...view.frozen]) byTarget.set(path, mount(path, path, "read"));
  for (const path of view.hidden.filter(isSeen)) {
    byTarget.set(path, mount(view.maskFor(path), path, "read"));
  }
  return [...byTarget.values()];
}
