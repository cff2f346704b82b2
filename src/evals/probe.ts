import { mkdir, rm } from "node:fs/promises";
import { FairleadError, messageOf } from "../core/errors.ts";
import { digest, isRecord } from "../core/json.ts";
import { checkModel } from "../runtime/inputs/start.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Candidate, type TrialSetup, withCandidate } from "./candidate.ts";
import { runCheckCommand } from "./checks/command.ts";
import { judgeAgent } from "./checks/judge.ts";
import type { Terms } from "./options.ts";
import { placeIn } from "./places.ts";
import { principalOf, type Task } from "./tasks/task.ts";
import { digestFiles } from "./workspace.ts";

interface Probing {
  tasks: readonly Task[];
  terms: Terms;
  /** It is made, and removed again. */
  folder: string;
  fill(workspace: string): Promise<void>;
}

interface Findings {
  /** Changes when the agent or its tools do. */
  version: string;
  tools: string[];
  /** The id of the judge's model, if one is needed. */
  judge?: string;
}

/** Sets a candidate up once, to find what would keep every trial from working before anything is spent. */
export async function probe(candidate: Candidate, probing: Probing): Promise<Findings> {
  const { folder } = probing;
  const place = placeIn(folder);
  await rm(folder, { recursive: true, force: true });
  await mkdir(place.workspace, { recursive: true });
  try {
    await probing.fill(place.workspace);
    const files = await digestFiles(place.workspace, () => true);
    return await withCandidate(candidate, place, async (runtime, setup) => {
      const found = await examine(runtime, setup, probing);
      if (probing.tasks.some(({ check }) => check !== undefined))
        await trySandbox(setup, place.workspace, probing.terms);
      return { ...found, version: digest([found.version, files]), judge: await tryJudge(runtime, probing) };
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function examine(
  { internals }: Runtime,
  { agent }: TrialSetup,
  { tasks: [first], terms }: Probing,
): Promise<Findings> {
  const loaded = await internals.registry.load(agent.name);
  checkModel(internals.host, loaded, { limits: terms.limits });
  const { catalog, instructions, outages } = await internals.catalog(agent.name, first && principalOf(first));
  if (outages.length > 0)
    throw new FairleadError(
      "usage",
      `The agent would be measured without some of its tools. ${outages.map(({ message }) => message).join(" ")}`,
    );
  const { tools: _tools, search: _search, model: _model, ...settings } = agent;
  const model = loaded.model && [loaded.model.id, "settings" in loaded.model && loaded.model.settings];
  const tools = [...catalog.entries.values()]
    .map((entry) => `${entry.digest()} ${entry.tool.execute.toString()}`)
    .toSorted();
  return {
    version: digest([describe(settings), loaded.output?.jsonSchema, model, instructions, tools]),
    tools: [...catalog.entries.keys()],
  };
}

async function trySandbox(
  { sandbox = {} }: TrialSetup,
  workspace: string,
  { checkTimeoutMs, signal }: Terms,
): Promise<void> {
  try {
    await runCheckCommand("true", { workspace, sandbox, timeoutMs: checkTimeoutMs, signal, answer: "" });
  } catch (error) {
    if (!signal.aborted) throw new FairleadError("usage", `Check commands cannot be run here. ${messageOf(error)}`);
  }
}

async function tryJudge({ internals }: Runtime, { tasks, terms }: Probing): Promise<string | undefined> {
  if (terms.judge === undefined || tasks.every(({ judge }) => judge === undefined)) return undefined;
  const loaded = await internals.registry.load(judgeAgent(terms.judge));
  checkModel(internals.host, loaded, { limits: terms.judgeLimits });
  return loaded.model?.id;
}

/** Plain data as it is, and a function or a pattern as its source. What a library made, such as a schema, has no stable form. */
function describe(value: unknown): unknown {
  if (typeof value === "function" || value instanceof RegExp) return String(value);
  if (Array.isArray(value)) return value.map(describe);
  if (!isRecord(value)) return value;
  if ("stream" in value || "~standard" in value || Object.getPrototypeOf(value) !== Object.prototype) return value.id;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, describe(item)]));
}
