import { lstatSync, readlinkSync, renameSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { accessTo, type Boundary, isWithin } from "../boundary.ts";
import { list, orAbsent } from "../lenient-fs.ts";

interface Guarded {
  boundary: Boundary;
  /** Where no protected name may appear: the root, and the git folders. */
  folders: string[];
  /** Protected paths, which may be links or not exist. */
  named: string[];
  mounted: string[];
}

/**
 * Covers what a mount cannot. A mount needs a file to land on, so a protected name that appears later is set aside
 * (never deleted: it may be the user's). And a mount is lost when the host replaces the file under it, as editors do,
 * so the sandbox is then ended, as it is when a secret appears that has no mount. Returns a function that takes a last look and stops.
 */
export function guard(
  { boundary, folders, named, mounted }: Guarded,
  sandbox: { say(line: string): void; kill(): void },
): () => void {
  const candidates = () => [...named, ...folders.flatMap(protectedIn)];
  const before = new Map(candidates().map((path) => [path, kindOf(path)]));
  const unmade = boundary.hidden.filter((path) => isWithin(boundary.root, path) && kindOf(path) === undefined);
  const inodes = new Map([...mounted, ...unmade].map((path) => [path, inodeOf(path)]));

  function protectedIn(folder: string): string[] {
    const paths = list(folder).map(({ name }) => join(folder, name));
    if (!isWithin(boundary.root, folder)) return paths.filter((path) => basename(path) === "config.worktree");
    // A new repository is ordinary work, and the state folder is made by the host.
    const isExempt = (path: string) => [".git", ".fairlead"].includes(basename(path)) || boundary.hidden.includes(path);
    return paths.filter((path) => accessTo(boundary, path) !== "write" && !isExempt(path));
  }

  function setAsideNew(): void {
    for (const path of new Set(candidates())) {
      const kind = kindOf(path);
      if (kind === undefined || kind === before.get(path) || before.get(path) === "entry") continue;
      const tag = `blocked-${crypto.randomUUID().slice(0, 6)}`;
      // A secret keeps a name that hides it.
      const isSecret = isWithin(boundary.root, path) && accessTo(boundary, path) === "none";
      const aside = isSecret ? `${path}.${tag}` : join(dirname(path), `${tag}-${basename(path)}`);
      try {
        renameSync(path, aside);
        before.set(aside, "entry");
        if (isSecret) inodes.set(aside, undefined);
        sandbox.say(`${path} may not be made while the sandbox runs. It was moved to ${aside}.`);
      } catch {
        if (kindOf(path) === undefined) continue;
        sandbox.say(`The sandbox was ended: ${path} is protected, and could not be moved aside. Check it by hand.`);
        sandbox.kill();
      }
    }
  }

  function look(): void {
    setAsideNew();
    for (const [path, inode] of inodes) {
      if (inodeOf(path) === inode) continue;
      inodes.clear();
      sandbox.say(
        `The sandbox was ended because ${path} was made or replaced while it ran. A new one will protect it.`,
      );
      sandbox.kill();
    }
  }

  const known = new Set([...named, ...inodes.keys()]);
  const watchers = [...new Set([...folders, ...[...known].map(dirname)])].map((folder) =>
    orAbsent(() =>
      watch(folder, { persistent: false }, (_, name) => {
        const path = join(folder, name ?? "");
        if (!name || known.has(path) || accessTo(boundary, path) !== "write") look();
      }).on("error", look),
    ),
  );
  // Watches can run out, or miss events on a network file system.
  const timer = setInterval(look, 1000).unref();
  return () => {
    clearInterval(timer);
    for (const watcher of watchers) watcher?.close();
    setAsideNew();
  };
}

const inodeOf = (path: string) => orAbsent(() => lstatSync(path, { bigint: true }).ino);

function kindOf(path: string): string | undefined {
  return orAbsent(() => (lstatSync(path).isSymbolicLink() ? `link to ${readlinkSync(path)}` : "entry"));
}
