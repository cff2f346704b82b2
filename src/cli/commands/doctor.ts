import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Config, ConfiguredServer } from "../../config/config.ts";
import { messageOf } from "../../core/errors.ts";
import { NO_TOKENS } from "../../core/model.ts";
import { unknownPriceMessage } from "../../core/run/request-bound.ts";
import { Secrets } from "../../core/secrets.ts";
import { formatUsd, plural } from "../../core/text.ts";
import { loadAgentModel, providerSecrets } from "../../models/providers.ts";
import type { Agent } from "../../runtime/agents/agent.ts";
import { isPinned } from "../../runtime/cluster/placement.ts";
import { isPostgresUrl, withoutLogins } from "../../stores/postgres/address.ts";
import { isPerPrincipal } from "../../tools/mcp/oauth/options.ts";
import { probeServer } from "../../tools/mcp/probe.ts";
import { toolPrefix } from "../../tools/names.ts";
import type { Check } from "../doctor/check.ts";
import { checkCluster } from "../doctor/cluster.ts";
import { type Place, placesIn } from "../doctor/places.ts";
import { powerLines, type Powers, powersOf } from "../doctor/powers.ts";
import { checkRemoteAgent } from "../doctor/remote-agents.ts";
import { checkSandbox, checkScreens } from "../doctor/sandbox.ts";
import { EXIT } from "../exit-codes.ts";
import { configFor, IN_MEMORY, withRuntime } from "../open.ts";
import type { GlobalOptions } from "../options.ts";
import { shortPath } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { withSpinner } from "../terminal/live.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim, MARKS } from "../terminal/style.ts";
import { storeForListing } from "../tool-listing.ts";

interface Findings {
  checks: Check[];
  places: Place[];
  agents: Powers[];
}

export async function doctor(options: GlobalOptions & { model?: string }): Promise<number> {
  const checks: Check[] = [{ name: "node", status: "ok", message: process.versions.node }];
  const config = await configFor(options).catch((error: unknown) => {
    const remedy = "Mend it, and run `fairlead doctor` again for the other checks.";
    checks.push({ name: "config", status: "failed", message: withoutLogins(messageOf(error)), remedy });
    return undefined;
  });
  const found = config && (await withSpinner("Checking", checkAll(config)));
  const { places = [], agents = [] } = found ?? {};
  checks.push(...(found?.checks ?? []));

  const failed = checks.filter(({ status }) => status === "failed").length;
  printResult(options, { ok: failed === 0, checks, places, agents }, () => [
    ...checks.flatMap(linesOf),
    ...(places.length > 0 ? ["", "Where data can go:"] : []),
    ...places.map(({ kind, name, note }) => paragraph(`${kind} ${name}: ${note}`, "  ")),
    ...agents.flatMap((powers) => ["", ...powerLines(powers)]),
    "",
    failed === 0 ? "Ready to run." : `${plural(failed, "problem")} to mend.`,
  ]);
  if (!config) return EXIT.usage;
  return failed === 0 ? EXIT.done : EXIT.failed;
}

function linesOf({ name, status, message, remedy }: Check): Line[] {
  return [paragraph(`${name}: ${message}`, `${MARKS[status]} `), remedy !== undefined && paragraph(remedy, "  ", dim)];
}

async function checkAll(config: Config): Promise<Findings> {
  const { file, warnings, agents, servers, runtimeOptions } = config;
  const thinkers = agents.filter(({ model, handOver }) => model !== undefined || handOver === undefined);
  const models = [...Map.groupBy([...thinkers, ...config.children], ({ model }) => model)];
  // The top-level agent needs no model where the others have their own.
  const needed = models.length > 1 ? models.filter(([model]) => model !== undefined) : models;
  const found = await Promise.all([
    isPostgresUrl(runtimeOptions.store) ? checkCluster(config) : checkStore(runtimeOptions.store),
    checkSandbox(config),
    checkScreens(config),
    ...needed.map(([model, users]) => checkModel(model, users, config)),
    ...Object.entries(servers).map(([name, server]) =>
      checkServer(`server ${name}`, name, server, runtimeOptions.store),
    ),
    ...Object.entries(config.remoteAgents).map(([name, options]) => checkRemoteAgent(name, options)),
  ]);
  const checks: Check[] = [
    file === undefined
      ? { name: "config", status: "warning", message: "there is none here", remedy: "`fairlead init` writes one." }
      : { name: "config", status: "ok", message: shortPath(file) },
    ...warnings.map((message): Check => ({ name: "config", status: "warning", message })),
    ...found.flat(),
  ];
  const [tools, places] = await Promise.all([checkTools(config, checks), placesIn(config)]);
  checks.push(...tools.checks, checkPrivate(config, tools.agents));
  const secrets = new Secrets();
  secrets.add([...runtimeOptions.secrets, ...providerSecrets(runtimeOptions.providers, runtimeOptions.env)]);
  return {
    checks: checks.map((check) => ({ ...check, message: secrets.redact(check.message) })),
    places: places.map(({ kind, name, note }) => ({ kind, name: secrets.redact(name), note: secrets.redact(note) })),
    agents: tools.agents,
  };
}

function checkPrivate({ builtins, servers, apis }: Config, agents: Powers[]): Check {
  const name = "private data";
  const whole = Object.entries({ ...servers, ...apis }).flatMap(([key, entry]) => {
    const isPrivate = "status" in entry ? entry.status === "enabled" && entry.options.private : entry.private;
    return isPrivate ? key : [];
  });
  const tools = agents
    .flatMap((powers) => powers.private)
    .filter((tool) => !whole.some((key) => tool.startsWith(toolPrefix(key))));
  const hasFiles = builtins?.use.some((each) => each === "files" || each === "shell");
  const sources = [...new Set([...whole, ...tools, ...((hasFiles && builtins?.labels?.private) || [])])];
  if (sources.length > 0) return { name, status: "ok", message: `in ${sources.join(", ")}` };
  return {
    name,
    status: "warning",
    message: "nothing is marked private, so the guard on outward calls cannot fire",
    remedy: "Run `fairlead init --private SERVER`, or list the workspace's paths under `labels.private`.",
  };
}

async function checkStore(store: string): Promise<Check> {
  const name = "store";
  if (store === IN_MEMORY) {
    return { name, status: "warning", message: "in memory", remedy: "No run outlives its process. Remove `store`." };
  }
  try {
    let nearest = store;
    while (!existsSync(nearest) && !store.includes("://")) nearest = dirname(nearest);
    if (nearest === store) await withRuntime({ store }, (runtime) => runtime.list({ limit: 1 }));
    accessSync(nearest, constants.W_OK);
    return { name, status: "ok", message: shortPath(store) + (nearest === store ? "" : " (the first run creates it)") };
  } catch (error) {
    return { name, status: "failed", message: messageOf(error), remedy: "Set `store` to a file that you can write." };
  }
}

async function checkModel(
  named: Agent["model"],
  agents: Pick<Agent, "model" | "limits" | "pool">[],
  config: Config,
): Promise<Check[]> {
  if (named === undefined) {
    const remedy = "Set `model` in the config, or pass --model PROVIDER/MODEL to each run.";
    return [{ name: "model", status: "failed", message: "none is set", remedy }];
  }
  try {
    const { providers, env } = config.runtimeOptions;
    const model = await loadAgentModel(named, providers, env);
    const loaded: Check = { name: "model", status: "ok", message: `${model.id} is set up (it was not called)` };
    const [input, output] = ["inputTokens", "outputTokens"].map((kind) =>
      model.price?.({ ...NO_TOKENS, [kind]: 1000 }),
    );
    if (input !== undefined && output !== undefined) {
      const message = `${formatUsd(input * 1000)} in, ${formatUsd(output * 1000)} out, per million tokens`;
      return [loaded, { name: "price", status: "ok", message }];
    }
    const isCapped = agents.some(({ limits }) => (limits?.usd ?? limits?.perDay?.usd) !== undefined);
    if (isCapped) return [loaded, { name: "price", status: "failed", message: unknownPriceMessage(model) }];
    const remedy =
      "Costs show in tokens, and a limit in dollars is refused. Set `usdPerMTok` under the provider's `models`.";
    return [loaded, { name: "price", status: "warning", message: `unknown for ${model.id}`, remedy }];
  } catch (error) {
    if (!agents.every((agent) => isPinned(agent, config.runtimeOptions.store)))
      return [{ name: "model", status: "failed", message: messageOf(error) }];
    const remedy = "Only the workers of its pool need it. Run `fairlead doctor` there too.";
    return [{ name: "model", status: "warning", message: messageOf(error), remedy }];
  }
}

/** What is wrong with the agents' tools and rules, but for what an earlier check has said. */
function checkTools(config: Config, earlier: Check[]): Promise<Omit<Findings, "places">> {
  const { agents, runtimeOptions } = config;
  const hasStore = earlier.some(({ name, status }) => name === "store" && status !== "failed");
  return withRuntime({ ...runtimeOptions, store: hasStore ? storeForListing(config) : IN_MEMORY }, async (runtime) => {
    const said = new Set(earlier.map(({ message }) => message));
    const checks: Check[] = [];
    const powers: Powers[] = [];
    for (const agent of agents) {
      const name = agents.length > 1 ? `tools of ${agent.name}` : "tools";
      const { tools, warnings } = await runtime.tools(agent);
      powers.push(powersOf(agent, tools));
      const deferred = tools.filter(({ exposure }) => exposure === "deferred").length;
      const message = plural(tools.length, "tool") + (deferred > 0 ? `, of which ${deferred} are found by search` : "");
      checks.push({ name, status: "ok", message });
      for (const warning of warnings.filter((each) => !said.has(each))) {
        said.add(warning);
        checks.push({ name, status: "warning", message: warning });
      }
    }
    return { checks, agents: powers };
  });
}

async function checkServer(name: string, key: string, server: ConfiguredServer, store: string): Promise<Check[]> {
  if (server.status === "disabled") return [{ name, status: "skipped", message: "switched off in the config" }];
  if (server.status === "unusable") return [{ name, status: "failed", message: server.reason }];
  if (isPerPrincipal(server.options))
    return [{ name, status: "skipped", message: "each principal links their own account" }];
  const probe = await probeServer(key, server.options, undefined, undefined, store);
  if (!probe.ok) return [{ name, status: "failed", message: probe.error }];
  const message = `MCP ${probe.protocolVersion}, ${plural(probe.tools.length, "tool")}`;
  const remedy = `Not trusted, so its reads count as writes. To believe its annotations: fairlead init --trust ${key}`;
  return [
    { name, status: "ok", message, ...(server.options.trusted === undefined && { remedy }) },
    ...probe.warnings.map((warning): Check => ({ name, status: "warning", message: warning })),
  ];
}
