import { basename, join, relative, sep } from "node:path";
import { ToolError } from "../../core/errors.ts";
import { plural, shorten, sliceText, suggest } from "../../core/text.ts";
import type { ToolResult } from "../../core/tool-result.ts";
import { isFolder, list } from "../../sandbox/lenient-fs.ts";
import { decodeProse, readSmallFile, whyUnreadable } from "../text-file.ts";
import { confined, isHidden } from "./confine.ts";
import { readSkillFile, type Skill } from "./discover.ts";

const PAGE_LENGTH = 30_000;
const MAX_FILE_BYTES = 10_000_000;
const MAX_LISTED = 100;
const UNLISTED = /^(\.|node_modules$|__pycache__$)/;

/** A skill also answers to the name of its folder. */
export function findSkill(skills: readonly Skill[], name: string): Skill {
  const wanted = name.trim().toLowerCase();
  const skill =
    skills.find((each) => each.name === name) ??
    skills.find((each) => each.name.toLowerCase() === wanted) ??
    skills.find((each) => basename(each.path).toLowerCase() === wanted);
  if (skill) return skill;
  const offered = skills.flatMap((each) => (each.onRequest ? [] : each.name));
  throw new ToolError(`There is no skill \`${shorten(name, 100)}\`.${suggest(name, offered)}`, { kind: "input" });
}

/** The body and the list of files, as they are now. */
export function instructionsOf(skill: Skill, offset: number, hasShell: boolean): string {
  const { body, description } = reading(skill.file, () => readSkillFile(skill.confines, skill.file));
  const text = page(body || description, offset);
  const files = offset > 0 ? "" : filesIn(skill, skill.real);
  if (files === "") return text;
  const running = hasShell
    ? `They are in ${skill.real}, read-only: run a script with shell, giving its interpreter and its full path.`
    : "Scripts cannot be run here.";
  return `${text}\n\n[Files of this skill. Read one by calling use_skill with \`file\`. ${running}]\n${files}`;
}

export async function fileOf(
  skill: Skill,
  name: string,
  offset: number,
  signal: AbortSignal,
): Promise<string | ToolResult> {
  const real = reading(name, () => confined(skill.confines, name.replaceAll("\\", "/"), "the skill's folder"));
  if (isFolder(real)) return filesIn(skill, real) || `[${name} holds no files.]`;
  const text = decodeProse(reading(name, () => readSmallFile(real, MAX_FILE_BYTES)));
  if (text !== undefined) return page(text, offset) || `[${name} is empty.]`;
  // An image is shown, and any other binary file is refused.
  const [{ locate }, { readPage }] = await Promise.all([import("../files/locate.ts"), import("../files/read.ts")]);
  return readPage(await locate({ ...skill.confines, readOnly: [] }, real, "read"), { path: name }, signal);
}

function reading<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new ToolError(`${shorten(name, 200)} cannot be read: ${whyUnreadable(error)}.`);
  }
}

function page(text: string, offset: number): string {
  if (offset > 0 && offset >= text.length) {
    throw new ToolError(`It has only ${plural(text.length, "character")}. Use a smaller offset.`, { kind: "input" });
  }
  const end = offset + PAGE_LENGTH;
  const shown = sliceText(text, offset, end);
  return end >= text.length ? shown : `${shown}\n[It goes on. Call again with offset ${end}, of ${text.length}.]`;
}

/** The shallowest first. A folder that there was no room to open is listed by its name. */
function filesIn(skill: Skill, top: string): string {
  const nameOf = (path: string) => relative(skill.real, path).replaceAll(sep, "/");
  const names: string[] = [];
  const folders = [top];
  for (let opened = 0; opened < MAX_LISTED && folders.length > 0 && names.length < MAX_LISTED; opened++) {
    const [folder = top] = folders.splice(0, 1);
    for (const entry of list(folder).toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (UNLISTED.test(entry.name) || isHidden(skill.confines, path) || nameOf(path) === skill.file) continue;
      if (entry.isDirectory()) folders.push(path);
      else names.push(nameOf(path));
    }
  }
  const all = [...folders.map((folder) => `${nameOf(folder)}/`), ...names];
  const rest = all.length > MAX_LISTED ? [`[and ${all.length - MAX_LISTED} more]`] : [];
  return [...all.slice(0, MAX_LISTED).toSorted(), ...rest].join("\n");
}
