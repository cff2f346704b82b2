import type { Config } from "../../config/config.ts";
import { isAiSdkModel } from "../../models/ai-sdk/detect.ts";
import { builtInProvider } from "../../models/built-in.ts";
import { resolveEndpoint } from "../../models/endpoint.ts";
import type { ModelChoice } from "../../models/ensembles/load.ts";
import type { Agent } from "../../runtime/agents/agent.ts";
import { placeOf, readAddress } from "../../stores/postgres/address.ts";
import type { McpServerOptions } from "../../tools/mcp/options.ts";
import { loadApi } from "../../tools/openapi/load.ts";

/** Somewhere that a run's data can go. */
export interface Place {
  kind: "model" | "embeddings" | "server" | "api" | "agent" | "host" | "safe" | "public" | "store";
  name: string;
  /** Where that is, and what it gets. */
  note: string;
}

/** It reads the APIs' specs, and contacts nothing else. An address is given as its origin, since a path may hold a key. */
export async function placesIn(config: Config): Promise<Place[]> {
  const { agents, children, servers, apis, runtimeOptions } = config;
  const modelsFor = (choice: ModelChoice | undefined, gets: string) =>
    membersOf(choice).map((model): Place => ({
      kind: "model",
      name: nameOf(model),
      note: `${addressOf(model, config)} gets ${gets}`,
    }));
  const places: Place[] = [
    ...agents.flatMap(({ model }) => modelsFor(model, "all that a run reads")),
    ...children.flatMap(({ name, model }) => modelsFor(model, `what ${name} reads`)),
    ...agents.flatMap(({ policy }) =>
      modelsFor(policy?.classifier?.model, "the calls that it scores, and the user's messages"),
    ),
    ...agents.flatMap(embeddingsOf),
    ...Object.entries(servers).flatMap(([name, server]): Place[] =>
      server.status === "enabled" ? [{ kind: "server", name, note: serverNote(server.options) }] : [],
    ),
    ...(await Promise.all(
      Object.entries(apis).map(async ([name, options]): Promise<Place> => {
        const origins = await loadApi(name, options).then(
          (api) => api.origins,
          () => [originOf(options.baseUrl)],
        );
        return { kind: "api", name, note: `${origins.join(", ")} gets its calls' arguments` };
      }),
    )),
    ...Object.entries(config.remoteAgents).map(([name, { url, allowedOrigins = [] }]): Place => {
      const origins = [originOf(url), ...allowedOrigins].join(" or ");
      return { kind: "agent", name, note: `${origins} gets its messages, and the answers to its questions` };
    }),
    ...hostsOf(config),
    ...agents.flatMap((agent) => destinationsOf(agent, agents)),
    {
      kind: "store",
      name: "journal",
      note: `${nameOfStore(runtimeOptions.store)} keeps all that a run reads, but for secrets`,
    },
  ];
  return [...new Map(places.map((place) => [JSON.stringify(place), place])).values()];
}

type OneModel = Exclude<ModelChoice, { fallback: unknown } | { cascade: unknown } | { vote: unknown }>;

function membersOf(choice: ModelChoice | undefined): OneModel[] {
  if (choice === undefined) return [];
  if (typeof choice === "string") return [choice];
  if ("fallback" in choice) return choice.fallback.flatMap(membersOf);
  if ("cascade" in choice) return choice.cascade.flatMap(membersOf);
  return "vote" in choice ? choice.vote.flatMap(membersOf) : [choice];
}

function nameOf(model: OneModel): string {
  if (typeof model === "string") return model;
  return isAiSdkModel(model) ? `${model.provider}/${model.modelId}` : model.id;
}

function addressOf(model: OneModel, { runtimeOptions: { providers, env } }: Config): string {
  if (typeof model !== "string") return "whatever its code calls";
  // A missing key has a check of its own, and does not change the address.
  const keys = builtInProvider(model.split("/")[0] ?? "")?.keyVariables ?? [];
  try {
    return originOf(
      resolveEndpoint(model, providers, { ...env, ...Object.fromEntries(keys.map((key) => [key, "unused"])) }).baseUrl,
    );
  } catch {
    return originOf(undefined);
  }
}

function embeddingsOf({ search }: Agent): Place[] {
  const { model = "", baseUrl } = search?.embeddings ?? {};
  if (baseUrl === undefined) return [];
  return [
    {
      kind: "embeddings",
      name: model,
      note: `${originOf(baseUrl)} gets tools' descriptions and each tool search, unguarded`,
    },
  ];
}

function serverNote(options: McpServerOptions): string {
  if ("url" in options) return `${originOf(options.url)} gets its calls' arguments`;
  const { sandbox } = options;
  const isConfined = sandbox !== undefined && sandbox.backend !== "host";
  const reach = isConfined
    ? `in the sandbox, which reaches ${sandbox.allowedHosts?.join(", ") || "no host"}`
    : "unconfined, so it can reach any host";
  return `${options.command} gets its calls' arguments, and runs ${reach}`;
}

function hostsOf({ builtins }: Config): Place[] {
  const { use = [], checks = [], sandbox: { backend, allowedHosts = [], setup } = {} } = builtins ?? {};
  const hasCommands = use.includes("shell") || checks.length > 0;
  const users = [
    hasCommands && "commands, unguarded",
    use.includes("web") && "web_fetch",
    ...use.filter((name) => name === "browser" || name === "desktop").map((name) => `the ${name}`),
  ]
    .filter(Boolean)
    .join(", and by ");
  const host =
    (note: string) =>
    (name: string): Place => ({ kind: "host", name, note });
  return [
    ...(hasCommands && backend === "host" ? [host("reached by commands, which have no sandbox")("any")] : []),
    ...(users === "" ? [] : allowedHosts.map(host(`reached by ${users}`))),
    ...(setup?.allowedHosts ?? []).map(host("reached by the setup")),
  ];
}

function destinationsOf({ policy }: Agent, agents: Agent[]): Place[] {
  const notes = { safe: "may be sent private data with no guard", public: "is sent private data only with approval" };
  return (["safe", "public"] as const).flatMap((kind) =>
    (policy?.destinations?.[kind] ?? []).map((name) => {
      const holders = agents.filter((agent) => agent.policy?.destinations?.[kind]?.includes(name));
      const by = holders.length < agents.length ? `, by ${holders.map((agent) => agent.name).join(", ")}` : "";
      return { kind, name, note: notes[kind] + by };
    }),
  );
}

function nameOfStore(store: string): string {
  if (!store.includes("://")) return store;
  try {
    return placeOf(readAddress(store));
  } catch {
    return originOf(undefined);
  }
}

function originOf(url: string | undefined): string {
  return URL.parse(url ?? "")?.origin ?? "an unknown address";
}
