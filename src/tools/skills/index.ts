import { type Tool, tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { oncePerRun } from "../per-run.ts";
import { discover } from "./discover.ts";
import type { SkillRoots } from "./folders.ts";
import { lineOf, overview } from "./overview.ts";
import { fileOf, findSkill, instructionsOf } from "./use.ts";

const MATCHES = 8;

/** `use_skill`, with the skills' names and descriptions in the instructions, and `search_skills` where those do not fit. */
export function skillTools(skillRoots: SkillRoots, { hasShell }: { hasShell: boolean }): Toolset<Tool> {
  const libraryOf = oncePerRun(() => {
    const { skills, warnings } = discover(skillRoots);
    const offered = skills.filter(({ onRequest }) => !onRequest);
    return { skills, warnings, offered, ...overview(offered) };
  });

  const useSkill = tool({
    description: "Load a skill's instructions and the list of its files, or read one of those files.",
    inputSchema: {
      type: "object",
      properties: {
        name: { type: "string", description: "The skill's name." },
        file: { type: "string", description: "A file or folder of the skill, to read in place of its instructions." },
        offset: { type: "integer", minimum: 0, description: "The character to read on from." },
      },
      required: ["name"],
      additionalProperties: false,
    },
    effect: "read",
    exposure: "direct",
    execute({ name, file, offset = 0 }, { runId, signal }): unknown {
      const skill = findSkill(libraryOf(runId).skills, name);
      return file ? fileOf(skill, file, offset, signal) : instructionsOf(skill, offset, hasShell);
    },
  });

  const searchSkills = tool({
    description: "Find the skills for a task, by words in their names and descriptions.",
    inputSchema: {
      type: "object",
      properties: { query: { type: "string", minLength: 1, description: "A few words about the task." } },
      required: ["query"],
      additionalProperties: false,
    },
    effect: "read",
    exposure: "direct",
    async execute({ query }, { runId }) {
      const { createRanker } = await import("../search/ranker.ts");
      const { offered } = libraryOf(runId);
      const ranked = createRanker(offered, { name: 2, description: 1 }).rank(query, MATCHES);
      const found = ranked.flatMap(({ index }) => offered[index] ?? []);
      return (
        found.map((skill) => lineOf(skill)).join("\n") || "No skill matches. Try other words, or go on without one."
      );
    },
  });

  return {
    list(listing): Record<string, Tool> {
      const { text, isPartial, warnings } = libraryOf(listing.runId);
      if (text !== "") listing.instruct(text, "use_skill");
      for (const warning of warnings) listing.warn(warning);
      return isPartial ? { use_skill: useSkill, search_skills: searchSkills } : { use_skill: useSkill };
    },
  };
}
