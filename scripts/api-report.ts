// Compares the public surface with its record in api/, so that no change to it goes unseen. With --write, it records it.
import { readFileSync, writeFileSync } from "node:fs";
import { createPatch } from "diff";
import { commandReport } from "./api-report/command.ts";
import { httpReport } from "./api-report/http.ts";
import { libraryReport } from "./api-report/library.ts";

const reports = { "command.txt": commandReport(), "http.json": await httpReport(), "library.txt": libraryReport() };

for (const [name, current] of Object.entries(reports)) {
  const file = new URL(`../api/${name}`, import.meta.url);
  if (process.argv.includes("--write")) writeFileSync(file, current);
  const recorded = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  if (recorded === current) continue;
  console.error(createPatch(`api/${name}`, recorded, current, "recorded", "now"));
  process.exitCode = 1;
}
if (process.exitCode)
  console.error("The public surface has changed. If every program still works with it, run `npm run api -- --write`.");
