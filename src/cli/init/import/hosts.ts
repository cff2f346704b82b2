import { statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import type { Env } from "../../../config/config.ts";
import { parseJson } from "../../../config/parse-json.ts";
import { Source } from "../../../config/source.ts";
import { readText, UNREADABLE } from "../../../config/text-file.ts";
import { FairleadError } from "../../../core/errors.ts";
import { isRecord } from "../../../core/json.ts";
import { isWithin } from "../../../sandbox/boundary.ts";
import { realOf } from "../../../sandbox/paths.ts";

/** Claude Code keeps its history in the same file. */
const MAX_BYTES = 50_000_000;
const BLOCKS = [["mcpServers"], ["servers"], ["mcp", "servers"], ["mcp.servers"], ["settings", "mcp", "servers"]];

/** One object of servers in a host's file. */
export interface Block {
  path: string[];
  servers: Record<string, unknown>;
  /** The project's folder, unless the servers are the user's own in every project. */
  project: string | undefined;
}

export interface HostFile {
  source: Source;
  /** Where two have a server of the same name, the later one's is used. */
  blocks: Block[];
  /** VS Code's prompts. */
  inputs: Record<string, unknown>[];
  /** Servers that are switched off from outside their entries. */
  disabled: unknown[];
  /** Claude Code's other projects that have servers. */
  otherProjects: string[];
}

/** The hosts' files that exist, this project's first. */
export function findHostFiles(cwd: string, env: Env): { file: string; host: string }[] {
  const home = homedir();
  const apps =
    process.platform === "darwin"
      ? join(home, "Library", "Application Support")
      : (process.platform === "win32" ? env.APPDATA : env.XDG_CONFIG_HOME) || join(home, ".config");
  const usual = new Map([
    [join(cwd, ".mcp.json"), "Claude Code"],
    [join(cwd, ".cursor", "mcp.json"), "Cursor"],
    [join(cwd, ".vscode", "mcp.json"), "VS Code"],
    [join(cwd, ".vscode", "settings.json"), "VS Code"],
    [join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"), "Claude Code"],
    [join(apps, "Claude", "claude_desktop_config.json"), "Claude Desktop"],
    [join(home, ".cursor", "mcp.json"), "Cursor"],
    [join(apps, "Code", "User", "mcp.json"), "VS Code"],
    [join(apps, "Code", "User", "settings.json"), "VS Code"],
  ]);
  return [...usual].flatMap(([file, host]) =>
    statSync(file, { throwIfNoEntry: false })?.isFile() ? { file, host } : [],
  );
}

export async function readHostFile(file: string, cwd: string): Promise<HostFile> {
  const source = new Source(file, await readText(file, MAX_BYTES));
  const value = parseJson(source);
  const at = (path: string[]) => path.reduce((each, key) => (isRecord(each) ? each[key] : undefined), value);
  const blockAt = (path: string[], project: string | undefined): Block[] => {
    const servers = at(path) ?? {};
    if (!isRecord(servers)) throw source.mistake(path, "Expected an object of servers by name.");
    if (JSON.stringify(servers).includes(UNREADABLE))
      throw source.mistake(path, "A character in here is not UTF-8. Save the file as UTF-8.");
    return Object.keys(servers).length > 0 ? [{ path, servers, project }] : [];
  };

  const projects = at(["projects"]);
  const folders = Object.keys(isRecord(projects) ? projects : {});
  const scoped = folders.flatMap((folder) => blockAt(["projects", folder, "mcpServers"], folder));
  const here = folders
    .filter((folder) => isWithin(realOf(folder), realOf(cwd)))
    .toSorted((a, b) => b.length - a.length);
  const own = here.flatMap((folder) => scoped.filter(({ project }) => project === folder))[0];
  return {
    source,
    blocks: [...BLOCKS.flatMap((path) => blockAt(path, projectOf(file))), ...(own ? [own] : [])],
    inputs: [["inputs"], ["mcp", "inputs"], ["settings", "mcp", "inputs"]].flatMap(at).filter(isRecord),
    disabled: [at(["projects", here[0] ?? "", "disabledMcpServers"])].flat(),
    otherProjects: scoped.flatMap((block) => (block === own ? [] : (block.project ?? []))),
  };
}

export function requireServers({ source, blocks, otherProjects }: HostFile): void {
  if (blocks.length > 0) return;
  const problem =
    otherProjects.length > 0
      ? `has no MCP servers for this folder. Run the command in one that has some: ${otherProjects.join(", ")}`
      : "has no MCP servers. They are looked for under `mcpServers`, `servers` and `mcp.servers`";
  throw new FairleadError("usage", `${source.file} ${problem}.`);
}

function projectOf(file: string): string | undefined {
  const folder = dirname(resolve(file));
  if (basename(file) === ".mcp.json" || file.endsWith(".code-workspace")) return folder;
  if (realOf(folder) === realOf(join(homedir(), ".cursor"))) return undefined;
  return [".vscode", ".cursor"].includes(basename(folder)) ? dirname(folder) : undefined;
}
