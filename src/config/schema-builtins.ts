import { z } from "zod";
import { count, milliseconds, name } from "./schema-parts.ts";

const size = z
  .strictObject({ width: count, height: count })
  .meta({ description: "In pixels. 1280 by 800 by default.", examples: [{ width: 1280, height: 800 }] });

export const builtinFields = {
  builtins: z.array(name).meta({
    description: "Built-in tools: files, shell, web, code, skills, memory, browser, desktop, wake. None unless listed.",
    examples: [["files", "shell"]],
  }),
  code: z
    .strictObject({
      timeoutMs: milliseconds.describe("How long a script may compute, apart from its calls. 10,000 by default."),
      memoryMb: count.describe("The memory that a script may use. 128 by default."),
      maxCalls: count.describe("How many calls and timers a script may start. 10,000 by default."),
    })
    .partial()
    .meta({ description: "Limits for the built-in `code`.", examples: [{ timeoutMs: 10_000, memoryMb: 128 }] }),
  skills: z.strictObject({ folders: z.array(name) }).meta({
    description: "More folders of skills, relative to the config, beside the workspace's .agents/skills.",
    examples: [{ folders: ["~/.agents/skills"] }],
  }),
  memory: z.strictObject({ folder: name }).meta({
    description: "Where the built-in `memory` keeps its notes, relative to the config. .fairlead/memory by default.",
    examples: [{ folder: "memory" }],
  }),
  browser: z
    .strictObject({
      executable: name.describe("Chromium or Chrome: a path, or a name on the PATH."),
      viewport: size,
      credentials: z
        .record(
          z.string(),
          z.strictObject({
            origin: name.describe("The only origin that it is typed into."),
            value: z.string().describe("The model never sees it."),
          }),
        )
        .meta({
          description: "What the model can have typed, by name.",
          examples: [{ password: { origin: "https://example.com", value: "${PASSWORD}" } }],
        }),
    })
    .partial()
    .meta({
      description: "Settings for the built-in `browser`.",
      examples: [{ viewport: { width: 1280, height: 800 } }],
    }),
  desktop: z
    .strictObject({
      command: z
        .array(z.string())
        .min(1)
        .describe("The application and its arguments. It starts at the workspace root."),
      name: name.optional().describe("What rules know it by. The program's name by default."),
      screen: size.optional(),
      env: z.record(z.string(), z.string()).optional().describe("Variables for the application."),
    })
    .meta({
      description: "The X application that the built-in `desktop` drives.",
      examples: [{ command: ["l3afpad", "notes.txt"] }],
    }),
  agentsMd: z.union([z.boolean(), z.strictObject({ maxLength: count })]).meta({
    description: "Read the workspace's AGENTS.md into the instructions. On by default, up to 32,000 characters.",
    examples: [false, { maxLength: 64_000 }],
  }),
};
