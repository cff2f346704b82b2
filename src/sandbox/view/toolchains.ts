import { existsSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { isExecutable, pathEntries } from "../backends/programs.ts";
import { type Boundary, isWithin } from "../boundary.ts";
import { list, orAbsent, realPath } from "../lenient-fs.ts";

export const SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"];

const PROGRAM_FOLDER = /^(\.?bin|sbin|shims)$/;
/** What a toolchain keeps beside its programs. Not `etc`, and no loose files: credentials are kept there. */
const BESIDE = ["bin", "lib", "lib64", "libexec", "include", "share", "pyvenv.cfg"];
const BESIDE_SHIMS = ["versions", "version", "plugins", "installs", "pyenv.d", "rbenv.d"];
/** Toolchains with a layout of their own, each known by one program. */
const BESIDE_PROGRAM = { go: ["pkg/tool", "pkg/include", "src", "go.env", "VERSION"], javac: ["conf", "release"] };
const CREDENTIAL =
  /^\.(env(\..*)?|netrc|npmrc|pypirc|git|git-credentials|ssh|aws)$|credential|secret|token|\.(pem|key)$/i;

/** Variables that locate a toolchain, with the folder in the home that each means by default. */
const LOCATORS = { PYENV_ROOT: ".pyenv", RBENV_ROOT: ".rbenv", RUSTUP_HOME: ".rustup", ASDF_DATA_DIR: ".asdf" };
const INHERITED =
  /^(LANG|LC_[A-Z]+|TZ|JAVA_HOME|GOROOT|VIRTUAL_ENV|CONDA_PREFIX|(PYENV|RBENV)_VERSION|RUSTUP_TOOLCHAIN)$/;

export function inheritedVariables(): Record<string, string> {
  // Without SHLVL, a bash whose input is a socket takes itself for a remote login, and reads ~/.bashrc.
  const variables: Record<string, string> = { PATH: pathEntries().join(delimiter), LANG: "C.UTF-8", SHLVL: "1" };
  for (const [name, value] of Object.entries(process.env)) {
    if (value !== undefined && INHERITED.test(name)) variables[name] = value;
  }
  for (const [name, usual] of Object.entries(LOCATORS)) {
    const folder = process.env[name] ?? join(homedir(), usual);
    if (existsSync(folder)) variables[name] = folder;
  }
  return variables;
}

/** What must be shown, beyond the system, for the programs on the PATH to run; and what to hide in that. */
export function toolchains({ root, otherRoots = [] }: Boundary): { shown: string[]; hidden: string[] } {
  const home = realPath(homedir()) ?? homedir();
  const [shown, hidden, visited] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const isSystem = (path: string) => SYSTEM.some((folder) => path.startsWith(`${folder}/`) || path === folder);
  const holdsHome = (path: string) => isWithin(realPath(path) ?? path, home);
  // A command can write links in the workspace, so nothing there may decide what else is shown.
  const isOurs = (path: string) => liesIn(root, path);
  // The original of a copy may hold a toolchain, which is shown. Its links are an agent's too, and lead nowhere else.
  const isInOther = (path: string) => otherRoots.some((other) => liesIn(other, path));
  const isOffLimits = (path: string) => isOurs(path) || (isInOther(path) && realPath(path) !== path);

  function show(path: string): void {
    if (shown.has(path) || isSystem(path) || !existsSync(path) || isOffLimits(path)) return;
    const real = realPath(path) ?? path;
    if (!holdsHome(real) && !isWithin(root, real)) shown.add(path);
  }

  function showBeside(folder: string): void {
    const prefix = dirname(folder);
    if (isSystem(prefix) || holdsHome(prefix)) return;
    // ~/.local/share is where applications keep their data, keyrings included.
    const names = basename(prefix) === ".local" ? ["lib"] : [...BESIDE];
    if (basename(folder) === "shims") names.push(...BESIDE_SHIMS);
    for (const [program, more] of Object.entries(BESIDE_PROGRAM)) {
      if (basename(prefix) !== ".local" && existsSync(join(folder, program))) names.push(...more);
    }
    for (const name of names) show(join(prefix, name));
    if (basename(folder) === "shims") visit(join(prefix, "bin"));
  }

  function follow(link: string, hops = 0): void {
    const text = orAbsent(() => readlinkSync(link));
    if (text === undefined || hops > 8) return;
    const target = resolve(dirname(link), text);
    if (isOurs(target) || (isInOther(link) && !isInOther(target)) || !isExecutable(target)) return;
    const packages = /^.*?\/node_modules(?=\/)/.exec(target)?.[0];
    const folder = dirname(target);
    if (packages) show(packages);
    else if (basename(folder) === "libexec" && !holdsHome(dirname(folder))) show(folder);
    else if (PROGRAM_FOLDER.test(basename(folder))) visit(folder);
    else show(target);
    follow(target, hops + 1);
  }

  function visit(folder: string): void {
    if (visited.has(folder) || isOffLimits(folder) || holdsHome(folder)) return;
    visited.add(folder);
    if (isSystem(folder) && !folder.startsWith("/usr/local/")) return;
    const whole = PROGRAM_FOLDER.test(basename(folder));
    if (whole) {
      show(folder);
      showBeside(folder);
    }
    for (const item of list(folder)) {
      const path = join(folder, item.name);
      if (item.isSymbolicLink()) follow(path);
      if (!whole && isExecutable(path)) show(path);
      if (whole && !item.isSymbolicLink() && CREDENTIAL.test(item.name) && !isExecutable(path)) hidden.add(path);
    }
    if (existsSync(join(folder, "rustup"))) {
      const rustup = process.env.RUSTUP_HOME ?? join(home, LOCATORS.RUSTUP_HOME);
      for (const name of ["toolchains", "update-hashes", "settings.toml"]) show(join(rustup, name));
    }
  }

  for (const folder of pathEntries()) visit(resolve(folder));
  return { shown: [...shown], hidden: [...hidden] };
}

function liesIn(folder: string, path: string): boolean {
  return isWithin(folder, path) || isWithin(folder, realPath(dirname(path)) ?? path);
}
