import { existsSync } from "node:fs";
import { accessTo, isWithin } from "../../sandbox/boundary.ts";
import { createSandbox } from "../../sandbox/create.ts";
import { isFolder } from "../../sandbox/lenient-fs.ts";
import type { Sandbox, SandboxOptions } from "../../sandbox/sandbox.ts";
import { scan } from "../../sandbox/view/scan.ts";
import { skillPlaces, type SkillRoots } from "./folders.ts";

/** A sandbox that also shows the skills, read-only, as they are when a program starts. Their `.env` files stay hidden. */
export function sandboxWithSkills(options: SandboxOptions, skillRoots: SkillRoots): Sandbox {
  return {
    ...createSandbox(options),
    async start(launch) {
      const places = skillPlaces(skillRoots).filter((path) => existsSync(path));
      const outside = places.filter((path) => isFolder(path) && !isWithin(launch.boundary.root, path));
      const hidden = [...launch.boundary.hidden, ...(await Promise.all(outside.map(secretsIn))).flat()];
      const readOnly = [...(options.readOnly ?? []), ...places];
      return createSandbox({ ...options, readOnly }).start({ ...launch, boundary: { ...launch.boundary, hidden } });
    },
  };
}

async function secretsIn(root: string): Promise<string[]> {
  const boundary = { root, hidden: [], readOnly: [] };
  return (await scan(boundary)).paths.filter((path) => accessTo(boundary, path) === "none");
}
