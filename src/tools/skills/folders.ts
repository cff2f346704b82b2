import { join } from "node:path";
import { isWithin } from "../../sandbox/boundary.ts";
import { list, realPath } from "../../sandbox/lenient-fs.ts";
import { realOf } from "../../sandbox/paths.ts";

/** Where skills are looked for. All paths are absolute. */
export interface SkillRoots {
  workspace: string;
  /** The workspace's own comes first, and an earlier one wins a name. */
  roots: readonly string[];
  hidden: readonly string[];
}

export interface SkillFolder {
  /** As it was found, which may be through a link. */
  path: string;
  real: string;
  /** SKILL.md, as it is spelt here. */
  file: string;
}

/** The folders in a root that could be skills, in the same order on every system. A root may itself be one skill. */
export function candidatesIn(root: string): string[] {
  const entries = list(root).filter((entry) => !entry.name.startsWith(".") && !entry.isFile());
  const folders = entries.map(({ name }) => join(root, name)).toSorted();
  return folders.some(skillAt) || !skillAt(root) ? folders : [root];
}

export function skillAt(path: string): SkillFolder | undefined {
  const [file] = list(path)
    .flatMap(({ name }) => (/^skill\.md$/i.test(name) ? name : []))
    .toSorted();
  const real = realPath(path);
  return file === undefined || real === undefined ? undefined : { path, real, file };
}

/**
 * What the agent may read and must not change: the roots, and the skills that links in them lead to. A link that came
 * with the project can lead anywhere, so only a skill is taken from it, and never a folder that holds the workspace.
 */
export function skillPlaces({ workspace, roots }: SkillRoots): string[] {
  const home = realOf(workspace);
  return roots.flatMap((root) => {
    const real = realOf(root);
    const isWhole = !isWithin(real, home) && (isWithin(home, real) || !isWithin(workspace, root));
    const skills = candidatesIn(root).flatMap((path) => {
      const target = realPath(path);
      if (target === undefined || isWithin(target, home) || (isWhole && isWithin(real, target))) return [];
      return skillAt(path) ? target : [];
    });
    return isWhole ? [...new Set([root, real]), ...skills] : skills;
  });
}
