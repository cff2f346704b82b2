import { existsSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Boundary, isWithin } from "../boundary.ts";
import { list, orAbsent, readLine, realPath } from "../lenient-fs.ts";
import { inheritedVariables, SYSTEM, toolchains } from "../view/toolchains.ts";
import { type View, viewOf } from "../view/workspace.ts";
import { couldNotStart, type Driver, SandboxUnavailable } from "./driver.ts";
import { entry, proxyVariables, RELAY } from "./entry.ts";
import { limitNote, limited } from "./limits.ts";
import { findProgram, rootsOf } from "./programs.ts";
import { supervise } from "./supervise.ts";

const HOME = "/home/sandbox";
const ISOLATION = ["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "sandbox"];
/** What programs need of /etc. The rest is left out, since nobody can list the secrets in it. */
const ETC =
  /^(alternatives|ld\.so\.cache|ld-musl-.*|passwd|group|localtime|os-release|fonts|mime\.types|protocols|services|terminfo|matplotlibrc|R|ca-certificates|crypto-policies|(python|java|ImageMagick).*)$/;
const CERTIFICATES = ["ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust"];

const INSTALL =
  "Install it with `sudo apt-get install bubblewrap socat` (or dnf, pacman, apk), or choose another sandbox.backend.";

export const bubblewrap: Driver = {
  async start(launch, options) {
    const { boundary, proxy } = launch;
    const program = findProgram("bwrap", ...rootsOf(boundary));
    if (!program)
      throw new SandboxUnavailable("The sandbox needs bubblewrap, and `bwrap` is not on the PATH.", INSTALL);
    const view = await viewOf(launch, options);
    const variables = {
      ...inheritedVariables(),
      HOME,
      ...view.variables,
      ...proxyVariables(proxy, RELAY.port),
      ...options.env,
      ...launch.env,
    };
    // The loader's variables would act on bwrap itself, outside. The rest stay off the command line, which is public.
    const forLoader = ([name]: [string, string]) => /^(LD_|GCONV_|GLIBC_)/.test(name);
    return supervise({
      program,
      args: [
        ISOLATION,
        ["--info-fd", "3"],
        Object.entries(variables)
          .filter(forLoader)
          .flatMap((pair) => ["--setenv", ...pair]),
        mounts(view, boundary),
        proxy ? ["--ro-bind", proxy.socketPath, RELAY.socket] : [],
        ["--remount-ro", "/", "--chdir", launch.cwd ?? boundary.root, "--"],
        entry(limited(launch.argv, options), { relay: proxy !== undefined }),
      ].flat(),
      env: Object.fromEntries(Object.entries(variables).filter((pair) => !forLoader(pair))),
      reports: true,
      reap: emptied,
      watchdog: { script: 'rm -rf -- "$1"', args: [view.scratch] },
      attend: view.attend,
      failed: (stderr) => couldNotStart("bubblewrap", stderr),
    });
  },

  note: limitNote,
};

/** bwrap ends a moment before what it ran. The sandbox's first process is a zombie only once all the rest are gone. */
async function emptied(report: string): Promise<void> {
  const pid = /"child-pid": (\d+)/.exec(report)?.[1];
  const isAlive = () => /\) [^ZX] [^)]*$/.test(readLine(`/proc/${pid}/stat`) ?? "");
  for (let tries = 0; tries < 1000 && isAlive(); tries++) await sleep(1);
}

/** A later mount covers an earlier one. */
function mounts(view: View, boundary: Boundary): string[] {
  const tools = toolchains(boundary);
  const etc = [...list("/etc").flatMap(({ name }) => (ETC.test(name) ? [name] : [])), ...CERTIFICATES];
  const links = SYSTEM.flatMap((path) => orAbsent(() => [["--symlink", readlinkSync(path), path]]) ?? []);
  const system = SYSTEM.filter((path) => realPath(path) === path);
  const wanted = [...system, ...etc.map((name) => join("/etc", name)), ...tools.shown, ...view.shown];
  const shown = [...new Set(wanted)].filter(
    (path) => existsSync(path) && !wanted.some((other) => path.startsWith(`${other}/`)),
  );
  const bind = (flag: string, paths: string[]) => paths.flatMap((path) => [flag, path, path]);
  const mask = (path: string) => ["--ro-bind", view.maskFor(path), path];
  // A hidden path is masked wherever it would be seen, which for a folder shown through a link is under the link's name.
  const sources = [...shown, ...view.writable].map((path) => ({ path, real: realPath(path) ?? path }));
  const secrets = [...view.hidden, ...tools.hidden, "/usr/local/etc", "/usr/etc"].flatMap(
    (path) => realPath(path) ?? [],
  );
  const sightsOf = (secret: string) =>
    sources.filter(({ real }) => isWithin(real, secret)).map(({ path, real }) => join(path, relative(real, secret)));
  const masked = secrets.flatMap(sightsOf);
  return [
    ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp", "--tmpfs", HOME],
    links.flat(),
    bind("--ro-bind", shown),
    view.hiddenAround.flatMap(sightsOf).flatMap((path) => ["--tmpfs", path]),
    ["--ro-bind", join(view.scratch, "hosts"), "/etc/hosts"],
    // A mount point cannot be renamed, even when it is covered. Covering the pins keeps the workspace one file
    // system, so that files can still be renamed in and out of those folders.
    view.pinned.length > 0 ? bind("--bind", [boundary.root, ...view.pinned]) : [],
    bind("--bind", view.writable),
    bind("--ro-bind", view.frozen),
    [...new Set(masked)].flatMap(mask),
  ].flat();
}
