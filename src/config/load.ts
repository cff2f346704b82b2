import { isAbsolute, join, resolve } from "node:path";
import { FairleadError } from "../core/errors.ts";
import { MIN_SECRET_LENGTH } from "../core/secrets.ts";
import { passwordsIn } from "../stores/postgres/address.ts";
import { storeFiles } from "../stores/sqlite/files.ts";
import { builtinTools } from "../tools/builtins/index.ts";
import { credentialsOf, isCredentialName } from "../tools/mcp/credentials.ts";
import { readAgents } from "./agents.ts";
import { boundaryOf, readAgentsMd, readBuiltins } from "./builtins.ts";
import type { Config, LoadOptions } from "./config.ts";
import { addEditorServers } from "./editor-servers.ts";
import { readGateway } from "./gateway.ts";
import { checkHandOvers } from "./hand-over.ts";
import { readNotifications } from "./notifications.ts";
import { readApis } from "./openapi.ts";
import { placesOf } from "./places.ts";
import { readProviders } from "./providers.ts";
import { readConfig, type Written } from "./read.ts";
import { readReaders } from "./readers.ts";
import { readRemoteAgents } from "./remote-agents.ts";
import { readSandbox } from "./sandbox.ts";
import type { Settings } from "./schema.ts";
import { readServers, SERVER_BLOCKS } from "./servers.ts";
import { isUnder, type Source } from "./source.ts";
import { readTeams, teamModels } from "./teams.ts";
import { tidy } from "./tidy.ts";
import { readFunctions, readTools } from "./tools.ts";
import { isInServedSource, readTriggerSettings } from "./triggers.ts";
import { validate } from "./validate.ts";
import type { Variables } from "./variables.ts";

export type { Config, LoadOptions } from "./config.ts";

/** An unset variable under these keys costs only the server or provider that it is in, or nothing. */
const LENIENT = [...SERVER_BLOCKS, ["providers"], ["openapi"], ["remoteAgents"], ["inputs"], ["mcp", "inputs"]];

/** Reads and checks the config. It starts nothing and writes nothing. Every mistake is a usage error that says where. */
export async function loadConfig(options: LoadOptions): Promise<Config> {
  const written = await readConfig(options);
  const places = placesOf(written, options.cwd, options.trial);
  try {
    return await assemble(written, places, options);
  } catch (error) {
    if (!(error instanceof FairleadError)) throw error;
    throw new FairleadError("usage", places.variables.conceal(error.message));
  }
}

async function assemble(written: Written, places: ReturnType<typeof placesOf>, flags: LoadOptions): Promise<Config> {
  const { model, trial } = flags;
  const { file, dir, source, env, warnings } = written;
  const { variables, workspace, project, stateDir, store } = places;
  const { data, functions } = tidy({ ...written.value, ...(model !== undefined && { model: undefined }) });
  const settings = {
    ...readSettings(data, variables, source),
    ...(model !== undefined && { model }),
    ...(trial && { memory: undefined, worktree: false }),
  };

  const around = { source, file, dir, workspace, project, stateDir, gaps: variables.gaps, warnings };
  // A trial shares the project's logins and its cache of embeddings, and nothing that a tool changes.
  const forTools = { ...around, ...trial };
  const builtins = readBuiltins(settings, flags, forTools);
  const { root, hidden, readOnly } = boundaryOf(settings, forTools);
  const boundary = { root, hidden: [...hidden, ...(isAbsolute(store) ? storeFiles(store) : [])], readOnly };
  const sandbox = readSandbox(settings.sandbox, ["sandbox"], around);
  const { servers, toolsets } = await readServers(settings, { ...around, confinement: { ...sandbox, boundary } });
  const added = addEditorServers(
    flags.editorServers ?? [],
    { servers, toolsets },
    Object.keys(settings.openapi ?? {}),
    around,
  );
  if (builtins) toolsets.unshift(builtinTools(builtins));
  toolsets.unshift(...readAgentsMd(settings, forTools, builtins !== undefined));
  const apis = readApis(settings.openapi, Object.keys(servers), around);
  const remote = readRemoteAgents(settings.remoteAgents, around);
  toolsets.push(...remote.toolsets);
  const off = [...Object.keys(servers).filter((name) => servers[name]?.status === "disabled"), ...apis.disabled];
  const on = Object.keys({ ...servers, ...settings.openapi }).filter((name) => !off.includes(name));
  const readers = readReaders(settings, source);
  const own = [readFunctions(functions, source), readers.tools, readTeams(settings, source)];
  checkHandOvers(settings, own.flatMap(Object.keys), [...on, ...off], source);
  const all = [...own, ...toolsets, ...apis.toolsets];
  const children = [...readers.children, ...teamModels(settings)];
  const tools = readTools(settings, all, { on, off }, source);
  const search = { ...settings.search, cacheDir: join(stateDir, "embeddings"), env };
  const agents = readAgents(settings, tools, search, source);
  const served = [...agents, readGateway(settings.gateway, agents, source)];
  const providers = readProviders(settings, [...agents, ...children], around);
  const { triggers, unservable } = await readTriggerSettings(settings, agents, variables.gaps, source);
  const secrets = new Set([
    ...(settings.secrets ?? []),
    ...variables.secrets,
    ...passwordsIn(store, env),
    ...apis.secrets,
    ...remote.secrets,
    // A file tool could read these from `.env`, whether or not the config uses them.
    ...Object.entries(written.dotenv).flatMap(([name, value]) => (isCredentialName(name) ? value : [])),
    ...Object.values(servers).flatMap((server) => (server.status === "enabled" ? credentialsOf(server.options) : [])),
  ]);
  for (const [index, secret] of (settings.secrets ?? []).entries()) {
    if (secret !== "" && secret.length < MIN_SECRET_LENGTH) {
      warnings.push(
        source.describe(
          ["secrets", index],
          `It has fewer than ${MIN_SECRET_LENGTH} characters, so it is not redacted.`,
        ),
      );
    }
  }
  return {
    file,
    dir,
    stateDir,
    workspace,
    sandbox,
    builtins,
    agents,
    servers,
    apis: apis.usable,
    remoteAgents: remote.usable,
    children,
    unservable,
    worker: settings.worker,
    serve: settings.serve,
    auth: settings.auth,
    gateway: settings.gateway,
    telemetry: settings.telemetry,
    warnings: warnings.map((warning) => variables.conceal(warning)),
    env,
    runtimeOptions: {
      agents: served,
      store,
      providers,
      secrets: [...secrets].filter((secret) => secret !== ""),
      principals: settings.principals ?? {},
      triggers,
      notifications: readNotifications(settings, served, source),
      stateDir,
      source: {
        config: file,
        model,
        builtins: flags.builtins,
        cwd: resolve(flags.cwd),
        ...(flags.editorServers && { editorServers: added }),
      },
      env,
    },
  };
}

function readSettings(data: Record<string, unknown>, variables: Variables, source: Source): Settings {
  const expanded = Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, key === "toolsets" ? value : variables.expandAll(value, [key])]),
  );
  const gap = variables.gaps.find(
    ({ path }) => !isInServedSource(path) && !LENIENT.some((parent) => isUnder(path, parent)),
  );
  if (gap) throw source.mistake(gap.path, gap.problem);
  return validate(expanded, data, source);
}
