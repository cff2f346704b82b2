import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { readDotenv } from "../../../config/dotenv.ts";
import { expandHome } from "../../../config/places.ts";
import { readConfig } from "../../../config/read.ts";
import { FairleadError } from "../../../core/errors.ts";
import { isRecord } from "../../../core/json.ts";
import { plural } from "../../../core/text.ts";
import { escapeLine } from "../../../display/escape.ts";
import { realOf } from "../../../sandbox/paths.ts";
import { configFor } from "../../config.ts";
import { shortPath } from "../../terminal/format.ts";
import { choose } from "../../terminal/prompts.ts";
import { ignoreState } from "../ignore.ts";
import { checkModelName } from "../models.ts";
import { orRefuse } from "../refuse.ts";
import { renderConfig } from "../template.ts";
import { pasteBlock } from "./entries.ts";
import { findHostFiles, type HostFile, readHostFile, requireServers } from "./hosts.ts";
import { type Plan, planImport } from "./plan.ts";
import { prepareDotenv, readUtf8, replaceFile, withServers } from "./write.ts";

export interface Imported extends Pick<Plan, "present" | "skipped"> {
  from: string;
  created: boolean;
  imported: string[];
  /** The names of those that were added to .env. */
  variables: string[];
  ignored: string[];
  /** What takes the place of the servers in the host's file. */
  paste: Record<string, unknown> | undefined;
  notes: string[];
}

/** Adds a host's servers to the config, which is made if need be. `undefined` if the person backs out. */
export async function importServers(
  file: string,
  { from, model, asks }: { from: string | true; model: string | undefined; asks: boolean },
): Promise<Imported | undefined> {
  if (!/^\.jsonc?$/.test(extname(file)))
    throw new FairleadError("usage", `--import writes JSON, and ${file} is not. Name a .json file with --config.`);
  if (model !== undefined) checkModelName(model);
  const [cwd, dir, created] = [process.cwd(), dirname(file), !existsSync(file)];
  const host = from === true ? await pickHostFile(cwd, asks) : await readHostFile(resolve(expandHome(from)), cwd);
  if (!host) return undefined;
  requireServers(host);
  if (realOf(host.source.file) === realOf(file))
    throw new FairleadError("usage", `${file} is the file to import. Name another to write with --config.`);

  const existing = await existingIn(file, created);
  // Only the .env beside the config: the host will start the gateway in some other folder, and not from this shell.
  const env = { ...blanked(process.env), ...(await readDotenv([dir], () => {})) };
  const plan = await planImport(host, dir, existing.servers, env);
  const { servers, present, skipped, variables } = plan;
  const result = { from: host.source.file, imported: [...servers.keys()], present, skipped };
  if (servers.size + present.length === 0) {
    const reasons = skipped.map(({ name, reason }) => `\n${name}: ${reason}`).join("");
    throw new FairleadError("usage", `No server of ${result.from} can be imported, so nothing was written.${reasons}`);
  }

  const used = JSON.stringify([...servers.values()]);
  const inputs = host.inputs.filter(
    ({ id }) => used.includes(`\${input:${String(id)}`) && !existing.inputs.includes(id),
  );
  const before = created ? renderConfig({ file, model, starter: "blank", marks: [] }) : readUtf8(file);
  const text = withServers(before, servers, inputs.map(withoutSecret));
  const saveVariables = prepareDotenv(dir, variables);
  // In this order, no credential is ever where git would take it, and no config lacks its variables.
  const ignored = orRefuse(".gitignore", () => (mkdirSync(dir, { recursive: true }), ignoreState(dir)));
  orRefuse(".env", saveVariables);
  if (created) orRefuse(file, () => writeFileSync(file, text, { flag: "wx" }));
  else if (text !== before) orRefuse(file, () => replaceFile(file, text));

  const config = await configFor({ config: file });
  const states = Object.values(config.servers);
  const startsPrograms = states.some((each) => each.status !== "enabled" || "command" in each.options);
  const block = host.blocks.at(-1);
  const others = host.otherProjects.join(", ");
  return {
    ...result,
    created,
    variables: Object.keys(variables),
    ignored,
    paste: block && pasteBlock(block, file, startsPrograms),
    notes: [
      ...config.warnings,
      ...states.flatMap((each) => (each.status === "unusable" ? each.reason : [])),
      ...(others === "" ? [] : [`The servers of other projects were left out. Import them from there: ${others}.`]),
    ],
  };
}

/** The names are taken, and their values are not to be relied on. */
function blanked(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(Object.keys(env).map((name) => [name, ""]));
}

function withoutSecret({ default: fallback, ...input }: Record<string, unknown>): object {
  return input.password === true ? input : { ...input, default: fallback };
}

/** Throws if the config does not load, so that nothing is added to a broken one. */
async function existingIn(file: string, isNew: boolean): Promise<{ servers: Map<string, unknown>; inputs: unknown[] }> {
  if (isNew) return { servers: new Map(), inputs: [] };
  await configFor({ config: file });
  const { value } = await readConfig({ cwd: process.cwd(), file, env: process.env });
  const mcp = isRecord(value.mcp) ? value.mcp : {};
  const blocks = [value.mcpServers, value.servers, mcp.servers].filter(isRecord);
  const inputs = [value.inputs, mcp.inputs].flat().filter(isRecord);
  return { servers: new Map(blocks.flatMap((block) => Object.entries(block))), inputs: inputs.map(({ id }) => id) };
}

async function pickHostFile(cwd: string, asks: boolean): Promise<HostFile | undefined> {
  const choices = [];
  for (const { file, host } of findHostFiles(cwd, process.env)) {
    // A broken one is offered too: choosing it says what is wrong.
    const read = await readHostFile(file, cwd).catch(() => {});
    const count = read && new Set(read.blocks.flatMap(({ servers }) => Object.keys(servers))).size;
    const hint = `${host}, ${count === undefined ? "unreadable" : plural(count, "server")}`;
    if (count !== 0) choices.push({ value: file, label: escapeLine(shortPath(file)), hint });
  }
  const [first] = choices;
  if (!first) {
    const problem = "No config of Claude, Cursor or VS Code with MCP servers was found.";
    throw new FairleadError("usage", `${problem} Name one, as in: fairlead init --import path/to/mcp.json`);
  }
  if (!asks) {
    const lines = choices.map(({ value, hint }) => `\n${value} (${hint})`).join("");
    throw new FairleadError("usage", `Name the file after --import. These were found:${lines}`);
  }
  const file = await choose("Import from which file?", choices, first.value);
  return file === undefined ? undefined : readHostFile(file, cwd);
}
