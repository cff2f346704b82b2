import { existsSync } from "node:fs";
import { messageOf } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import { ServerUnavailable } from "../core/toolset.ts";
import type { Tools } from "../tools/combine.ts";
import { mcpServer } from "../tools/mcp/index.ts";
import { checkServerOptions, type McpServerOptions } from "../tools/mcp/options.ts";
import { toolPrefix } from "../tools/names.ts";
import { declaredIn } from "../tools/provenance/declared.ts";
import { selectTools } from "../tools/select.ts";
import type { ConfiguredServer } from "./config.ts";
import { readEnvFile } from "./dotenv.ts";
import { readOAuth } from "./oauth.ts";
import { expandHome, resolvePath } from "./places.ts";
import { readSandbox } from "./sandbox.ts";
import { type ServerEntry, serverFields } from "./schema-servers.ts";
import type { Settings } from "./schema.ts";
import { formatPath, isUnder, type Path } from "./source.ts";
import type { Surroundings } from "./surroundings.ts";
import { withProgramsOf } from "./trial-servers.ts";
import { reviewUnknownKey } from "./unknown-key.ts";
import { whyDisabled } from "./variables.ts";

export const SERVER_BLOCKS = [["mcpServers"], ["servers"], ["mcp", "servers"]] as const;

/** Keys of other hosts that only describe a server. */
const LABELS = ["name", "title", "description", "icon", "iconPath", "version", "gallery", "source", "dev", "$comment"];
const APPROVALS = ["autoApprove", "alwaysAllow", "trust"];
const SIGN_IN = ["authProviderType"];

/** Every server in the config, and the toolsets of those that are wanted. None is started. */
export async function readServers(
  settings: Settings,
  around: Surroundings,
): Promise<{ servers: Record<string, ConfiguredServer>; toolsets: Tools[] }> {
  const blocks = [settings.mcpServers, settings.servers, settings.mcp?.servers];
  const entries = SERVER_BLOCKS.flatMap((block, index) =>
    Object.entries(blocks[index] ?? {}).map(([name, entry]) => ({ name, entry, path: [...block, name] })),
  );
  const prefixes = new Map<string, Path>();
  const servers = new Map<string, ConfiguredServer>();
  const toolsets: Tools[] = [];
  for (const { name, entry, path } of entries) {
    const rival = prefixes.get(toolPrefix(name));
    if (rival) {
      const problem = `Its tools would start with \`${toolPrefix(name)}\`, like those of \`${formatPath(rival)}\`. Rename one.`;
      throw around.source.mistake(path, problem);
    }
    prefixes.set(toolPrefix(name), path);
    const server = await readServer(name, entry, path, around);
    servers.set(name, server);
    if (server.status === "enabled") toolsets.push(toolsetOf(name, server.options, entry));
    if (server.status === "unusable")
      toolsets.push({ list: () => Promise.reject(new ServerUnavailable(name, server.reason)) });
  }
  return { servers: Object.fromEntries(servers), toolsets };
}

function toolsetOf(name: string, options: McpServerOptions, entry: ServerEntry): Tools {
  const full = (names: string[] | undefined) => names?.map((tool) => toolPrefix(name) + tool);
  const only = full(entry.includeTools ?? entry.tools);
  const except = full([...(entry.excludeTools ?? []), ...(entry.disabledTools ?? [])]);
  const server = mcpServer(name, options);
  return only || except?.length ? selectTools(server, `the MCP server \`${name}\``, { only, except }) : server;
}

async function readServer(
  name: string,
  given: ServerEntry,
  path: Path,
  around: Surroundings,
): Promise<ConfiguredServer> {
  const { source, dir } = around;
  if (given.disabled === true || given.enabled === false) {
    return { status: "disabled", reason: `The MCP server \`${name}\` is switched off in the config.` };
  }
  reviewKeys(name, given, path, around);
  const entry = { ...(isRecord(given.transport) ? given.transport : { type: given.transport }), ...given };
  const envFile = entry.envFile === undefined ? undefined : resolvePath(dir, entry.envFile);
  const gaps = around.gaps.filter((gap) => isUnder(gap.path, path));
  if (gaps.length === 0 && envFile !== undefined && !existsSync(envFile)) {
    gaps.push({ path: [...path, "envFile"], problem: `There is no file at ${envFile}.` });
  }
  if (gaps.length > 0) return { status: "unusable", reason: whyDisabled(`The MCP server \`${name}\``, gaps, source) };
  const fileEnv = envFile === undefined ? {} : await readEnvFile(envFile, (message) => around.warnings.push(message));
  const { trusted, exposure, connectTimeoutMs, maxTimeoutMs, timeout, sandbox } = entry;
  const timeoutMs = entry.timeoutMs ?? (timeout !== undefined && timeout <= 3600 ? timeout * 1000 : timeout);
  if (entry.timeoutMs === undefined && timeout !== undefined && timeout >= 1000 && timeout <= 3600) {
    around.warnings.push(
      source.describe([...path, "timeout"], "It is read as seconds. For milliseconds, use `timeoutMs`."),
    );
  }
  const options = {
    ...addressOf(entry, fileEnv, path, around),
    ...(sandbox && {
      sandbox: { ...around.confinement, ...(sandbox !== true && readSandbox(sandbox, [...path, "sandbox"], around)) },
    }),
    ...declaredIn(entry),
    ...(trusted !== undefined && { trusted }),
    ...(connectTimeoutMs !== undefined && { connectTimeoutMs }),
    ...(timeoutMs !== undefined && { timeoutMs }),
    ...(maxTimeoutMs !== undefined && { maxTimeoutMs }),
    ...(exposure !== undefined && { exposure }),
  };
  try {
    checkServerOptions(name, options);
  } catch (error) {
    const key = ["headers", "url"].find((each) => messageOf(error).includes(each.replace(/s$/, "")) && each in given);
    throw source.mistake(key === undefined ? path : [...path, key], messageOf(error));
  }
  return { status: "enabled", options };
}

function addressOf(entry: ServerEntry, fileEnv: object, path: Path, around: Surroundings): McpServerOptions {
  const { source, workspace } = around;
  const warn = (key: string, message: string) => around.warnings.push(source.describe([...path, key], message));
  const url = entry.url ?? entry.serverUrl ?? entry.httpUrl;
  const type = entry.type?.toLowerCase();
  const typeKey = source.placeOf([...path, "type"]) ? "type" : "transport";
  if (type !== undefined && !/^(stdio|local|remote|sse|(streamable[-_]?)?http)$/.test(type)) {
    throw source.mistake([...path, typeKey], 'It must be "stdio", "http" or "sse", or be left out.');
  }
  if (type === undefined && (url === undefined) === (entry.command === undefined)) {
    const example = '{ "command": "npx", "args": ["-y", "some-server"] } or { "url": "https://example.com/mcp" }';
    throw source.mistake(path, `It needs either a \`command\` or a \`url\`, as in ${example}.`);
  }
  // 1.10 and 007 must reach the server as they were written.
  const spell = (value: unknown, ...steps: Path) =>
    typeof value === "string" ? value : (source.placeOf([...path, ...steps])?.spelling ?? String(value));
  const spellAll = (key: "env" | "environment" | "headers") =>
    Object.fromEntries(
      Object.entries(entry[key] ?? {}).flatMap(([name, value]) => {
        if (typeof value === "string" && /^(Bearer )?\$[A-Z_]{3,}$/.test(value)) {
          warn(key, `\`${name}\` is passed as it is written. To use a variable, put braces round its name: \${NAME}.`);
        }
        return value === null ? [] : [[name, spell(value, key, name)]];
      }),
    );

  if (type === undefined ? url !== undefined : type !== "stdio" && type !== "local") {
    return {
      url: url ?? "",
      headers: spellAll("headers"),
      ...(type === "sse" && { transport: type }),
      ...readOAuth(entry, path, around),
    };
  }
  if ([entry.oauth, entry.auth].some((oauth) => isRecord(oauth) && oauth.perPrincipal)) {
    throw source.mistake(path, "`perPrincipal` needs a `url`: a local program has one `env` for all who call it.");
  }
  const [command = "", ...leading] = [entry.command ?? []].flat().map((word, index) => spell(word, "command", index));
  return withProgramsOf(around, {
    command: expandHome(command.trim()),
    args: [...leading, ...(entry.args ?? []).map((arg, index) => spell(arg, "args", index))],
    env: { ...fileEnv, ...spellAll("environment"), ...spellAll("env") },
    cwd: resolvePath(workspace, entry.cwd ?? "."),
  });
}

/** Other hosts have keys of their own, and a person should know which of them do nothing here. */
function reviewKeys(name: string, entry: ServerEntry, path: Path, around: Surroundings): void {
  const { source, warnings } = around;
  const known = Object.keys(serverFields.shape);
  for (const [key, value] of Object.entries(entry)) {
    if (known.includes(key) || LABELS.includes(key) || value === undefined) continue;
    const warn = (message: string) => warnings.push(source.describe([...path, key], message));
    if (APPROVALS.includes(key)) {
      const isSet = Array.isArray(value) ? value.length > 0 : Boolean(value);
      const fix = `To run tools without asking, list them in \`policy.allow\`, as in "${toolPrefix(name)}some_tool".`;
      if (isSet) warn(`It is ignored. ${fix}${key === "trust" ? " To believe read-only hints, set `trusted`." : ""}`);
    } else if (SIGN_IN.includes(key)) {
      warn("It is ignored. Use `oauth`, or give a token in `headers`.");
    } else reviewUnknownKey(key, known, path, around);
  }
}
