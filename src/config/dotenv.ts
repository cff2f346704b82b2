import { statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { readText, UNREADABLE } from "./text-file.ts";

/** The variables of a `.env` file. One that cannot be read exactly is left out, with a warning. */
export async function readEnvFile(file: string, warn: (message: string) => void): Promise<Record<string, string>> {
  const variables = Object.entries(parseEnv(await readText(file))).flatMap(([name, value = ""]) => {
    // Some versions of Node take a stray line for the start of the next name.
    const key = name.split("\n").at(-1)?.trim() ?? name;
    if (!value.includes(UNREADABLE)) return [[key, value] as const];
    warn(`${file}: \`${key}\` is left out, because its value is not UTF-8. Save the file as UTF-8.`);
    return [];
  });
  return Object.fromEntries(variables);
}

/** What the `.env` files in these folders hold. Later folders win. */
export async function readDotenv(folders: string[], warn: (message: string) => void): Promise<Record<string, string>> {
  const variables: Record<string, string> = {};
  for (const folder of new Set(folders)) {
    const file = join(folder, ".env");
    // A Python virtual environment often has this name.
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false) continue;
    Object.assign(variables, await readEnvFile(file, warn));
  }
  return variables;
}
