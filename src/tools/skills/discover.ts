import { basename, join } from "node:path";
import { plural, shorten } from "../../core/text.ts";
import { isWithin } from "../../sandbox/boundary.ts";
import { isFolder, list, realPath } from "../../sandbox/lenient-fs.ts";
import { realOf } from "../../sandbox/paths.ts";
import { proseOf, readSmallFile, whyUnreadable } from "../text-file.ts";
import { confined, type Confines } from "./confine.ts";
import { candidatesIn, skillAt, type SkillFolder, type SkillRoots } from "./folders.ts";
import { oneLine, parseSkill, type SkillFile } from "./front-matter.ts";

export interface Skill extends SkillFolder, Omit<SkillFile, "name" | "body"> {
  name: string;
  confines: Confines;
}

const MAX_BYTES = 1_000_000;
const MAX_NAME_LENGTH = 64;
/** The format allows 1,024 characters, and some authors go a little over. */
const MAX_DESCRIPTION_LENGTH = 2000;
const MAX_SKILLS = 2000;

export function readSkillFile(confines: Confines, file: string): SkillFile {
  return parseSkill(proseOf(readSmallFile(confined(confines, file, "the skill's folder"), MAX_BYTES)));
}

/** Every skill that can be read, sorted by name, and a warning for each that cannot. */
export function discover({ workspace, roots, hidden: given }: SkillRoots): { skills: Skill[]; warnings: string[] } {
  const [home, hidden] = [realOf(workspace), given.map(realOf)];
  const skills = new Map<string, Skill>();
  const warnings = roots
    .slice(1)
    .flatMap((root) => (isFolder(root) ? [] : `\`skills.folders\` lists ${root}, which is not a folder.`));
  const leaveOut = (path: string, why: string) => void warnings.push(`The skill ${path} is left out: ${why}.`);

  function load(path: string): Skill[] {
    const folder = skillAt(path);
    try {
      if (!folder) return noSkillAt(path);
      if (hidden.some((each) => isWithin(each, folder.real))) return [];
      if (isWithin(folder.real, home)) throw new Error("its folder holds the whole workspace. Give it one of its own");
      const confines = { root: folder.real, hidden };
      const { name, description, onRequest } = readSkillFile(confines, folder.file);
      return [
        {
          ...folder,
          confines,
          name: name !== undefined && name.length <= MAX_NAME_LENGTH ? name : oneLine(basename(path)),
          description: shorten(description, MAX_DESCRIPTION_LENGTH),
          onRequest,
        },
      ];
    } catch (error) {
      leaveOut(join(path, folder?.file ?? ""), whyUnreadable(error));
      return [];
    }
  }

  let room = MAX_SKILLS;
  for (const root of roots) {
    const paths = candidatesIn(root);
    if (paths.length > room) {
      warnings.push(`${root} is over the limit of ${plural(MAX_SKILLS, "skill")} in all. The last are left out.`);
    }
    const found = paths.slice(0, room).flatMap(load);
    room -= Math.min(room, paths.length);
    // A copy that still has its original's name must not take it.
    for (const skill of found.toSorted((a, b) => Number(isAtHome(b)) - Number(isAtHome(a)))) {
      const first = skills.get(skill.name);
      if (!first) skills.set(skill.name, skill);
      else if (first.real !== skill.real) leaveOut(skill.path, `${first.path} has the same name, \`${skill.name}\``);
    }
  }
  if (skills.size === 0 && warnings.length === 0) {
    warnings.push(`There are no skills yet. Each is a folder with a SKILL.md, in ${roots.join(" or ")}.`);
  }
  return { skills: [...skills.values()].toSorted((a, b) => (a.name < b.name ? -1 : 1)), warnings };
}

function isAtHome({ name, path }: Skill): boolean {
  return name === basename(path);
}

/** Throws if a skill was clearly meant. Other folders may hold what skills share. */
function noSkillAt(path: string): never[] {
  if (realPath(path) === undefined) throw new Error("it is a link to nothing");
  const misnamed = list(path).find(({ name }) => /^skills?\.(md|markdown|txt)/i.test(name));
  if (misnamed) throw new Error(`it has no SKILL.md. Rename ${misnamed.name}`);
  const nested = list(path).find(({ name }) => skillAt(join(path, name)));
  if (nested)
    throw new Error("its SKILL.md is one folder too deep. Move it up, or list this folder in `skills.folders`");
  return [];
}
