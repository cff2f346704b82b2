import type { Clock } from "../core/clock.ts";
import type { Engine } from "../core/engine.ts";
import { FairleadError, rejectUnknownOptions } from "../core/errors.ts";
import type { Host } from "../core/host.ts";
import type { Source } from "../core/journal/events.ts";
import { Secrets } from "../core/secrets.ts";
import type { Store } from "../core/store.ts";
import { checkProviders, loadAgentModel, type Providers, providerSecrets } from "../models/providers.ts";
import { standingPolicy } from "../policies/standing.ts";
import { passwordsIn } from "../stores/postgres/address.ts";
import type { Agent } from "./agents/agent.ts";
import { Registry } from "./agents/registry.ts";
import { readMachine } from "./cluster/machine.ts";
import { Notifications } from "./notifications/notifications.ts";
import { type NotificationOptions, readReceivers, receiverSecrets } from "./notifications/options.ts";
import { type PrincipalOptions, Principals } from "./policy/principals.ts";
import { Runtime } from "./runtime.ts";
import { openStorage } from "./storage.ts";
import { systemClock } from "./system-clock.ts";
import { rankTools } from "./tool-stats.ts";
import { TreeResources } from "./trees/resources.ts";
import { Trees } from "./trees/trees.ts";
import { readTriggers, principalsOf, timetablesOf, type TriggerOptions } from "./triggers/options.ts";
import { sourceSecrets } from "./triggers/sources.ts";
import { Triggers } from "./triggers/triggers.ts";

export interface RuntimeOptions {
  agents?: readonly Agent[];
  /** A SQLite file's path, `":memory:"`, a Postgres URL, or a store, which the runtime will close. `.fairlead/fairlead.db` by default. */
  store?: string | Store;
  /** On Postgres: the folder whose workspaces this process has, and in which that machine's name is kept. `.fairlead` by default. */
  stateDir?: string;
  providers?: Providers;
  /** Values to redact, beside the providers' keys and the toolsets' credentials. Each counts from 8 characters. */
  secrets?: readonly (string | undefined)[];
  /** What each principal may see, do and spend, by id or pattern. */
  principals?: Readonly<Record<string, PrincipalOptions>>;
  /** What events from outside start or wake runs, by name. */
  triggers?: Readonly<Record<string, TriggerOptions>>;
  /** Signed webhooks that say when a run waits or ends, by name. */
  notifications?: Readonly<Record<string, NotificationOptions>>;
  /** Where the built-in providers find their keys. `process.env` by default. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Recorded with each run, so that the command can load the same config to resume it. */
  source?: Source;
  engine?: Engine;
  clock?: Clock;
}

const KEYS = [
  "agents",
  "store",
  "stateDir",
  "providers",
  "secrets",
  "principals",
  "triggers",
  "notifications",
  "env",
  "source",
  "engine",
  "clock",
];

/** Joins agents, a store and an engine. It starts no run: call `recover` to pick up those of a dead process. */
export async function createRuntime(options: RuntimeOptions = {}): Promise<Runtime> {
  rejectUnknownOptions("createRuntime()", options, KEYS);
  const { agents = [], providers = {}, env = process.env, clock = systemClock, stateDir = ".fairlead" } = options;
  if (!Array.isArray(agents)) throw new FairleadError("usage", "`agents` must be an array, as in [support].");
  checkProviders(providers);
  const triggerList = readTriggers(options.triggers ?? {}, agents[0]?.name);
  const timetables = await timetablesOf(triggerList);
  const principals = new Principals([...Object.entries(options.principals ?? {}), ...principalsOf(triggerList)]);
  const receivers = readReceivers(options.notifications ?? {});
  const secrets = new Secrets();
  secrets.add(receivers.flatMap(receiverSecrets));
  secrets.add([...(options.secrets ?? []), ...providerSecrets(providers, env), ...triggerList.flatMap(sourceSecrets)]);
  const registry = new Registry(agents, secrets, {
    model: (model) => loadAgentModel(model, providers, env),
    standing: () => standingPolicy(store, clock),
  });

  for (const { name, agent } of agents.length > 0 ? triggerList : [])
    if (!registry.has(agent))
      throw new FairleadError(
        "usage",
        `The trigger \`${name}\` names the agent \`${agent}\`, which is not among \`agents\`.`,
      );

  const { store: place = ".fairlead/fairlead.db" } = options;
  if (typeof place === "string") secrets.add(passwordsIn(place, env));
  const { store, engine } = await openStorage(place, { clock, stateDir, agents: () => registry.names() });
  const host: Host = {
    store,
    clock,
    secrets,
    resources: new TreeResources(store, clock),
    lingering: new Map(),
    machine: store.cluster && (store.cluster.machine || readMachine(stateDir)),
    loadAgent: (agent, variation) => registry.load(agent, variation),
    rankTools: (names) => rankTools(store, names),
    mandateOf: (principal) => principals.of(principal),
  };
  const { source } = options;
  const trees = new Trees(host, options.engine ?? engine, receivers, source);
  const notifications = new Notifications(host, trees, receivers);
  const triggers = new Triggers({ host, registry, source }, trees, triggerList, timetables);
  return new Runtime({ host, registry, principals, trees, triggers, notifications, source });
}
