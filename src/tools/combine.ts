import { FairleadError, messageOf } from "../core/errors.ts";
import { canonical, isRecord } from "../core/json.ts";
import { isTool, type Tool } from "../core/tool.ts";
import { type Listing, ServerUnavailable, type Toolset } from "../core/toolset.ts";
import { type AiSdkTool, fromAiSdk, isAiSdkTool } from "./ai-sdk.ts";

export type ToolRecord<Context = unknown> = Readonly<Record<string, Tool<unknown, Context> | AiSdkTool>>;

/** A record of tools, a toolset, or an array of those. */
export type Tools<Context = unknown> = ToolRecord<Context> | Toolset<Tool | AiSdkTool> | readonly Tools<Context>[];

type Member = Toolset;
type Listed = { tools: Readonly<Record<string, Tool>>; warnings: string[] };
type Merged = { records: Readonly<Record<string, unknown>>[]; listed: Promise<Listed>; context?: string };

/** Principals that have linked different accounts have different tools, and take turns. */
const MAX_RECENT = 8;

/**
 * One toolset of Fairlead tools. A member that fails to list costs only its own tools.
 * While no member's tools change, it gives the same record. Throws if a record holds something that is not a tool.
 */
export function combine(tools: Tools): Toolset<Tool> {
  const members = flatten(tools);
  const recent: Merged[] = [];
  return {
    secrets: members.flatMap(({ secrets = [] }) => secrets),
    async list(listing) {
      const records = await Promise.all(members.map((member) => listMember(member, listing)));
      const fits = ({ context, records: before }: Merged) =>
        (context === undefined || context === canonical([listing.context])) &&
        before.every((record, index) => isSame(record, records[index]));
      let found = recent.find(fits);
      if (!found) {
        found = {
          records: records.map((record) => (Object.isFrozen(record) ? record : { ...record })),
          listed: merge(records, listing),
          ...(records.some(dependsOnContext) && { context: canonical([listing.context]) }),
        };
        if (recent.unshift(found) > MAX_RECENT) recent.pop();
      }
      const { tools: merged, warnings } = await found.listed;
      for (const warning of warnings) listing.warn(warning);
      return merged;
    },
    async close() {
      await Promise.allSettled(members.map(async (member) => member.close?.()));
    },
  };
}

function flatten(tools: unknown): Member[] {
  if (Array.isArray(tools)) return tools.flatMap(flatten);
  if (isToolset(tools)) return [tools];
  if (!isRecord(tools) || isTool(tools) || isAiSdkTool(tools)) {
    throw new FairleadError(
      "usage",
      "`tools` must be a record that names each tool, as in { refund }, a toolset, or an array of those.",
    );
  }
  for (const [name, value] of Object.entries(tools)) {
    if (isTool(value) || isAiSdkTool(value)) continue;
    const hint = isToolset(value)
      ? "A toolset has its own names: put it in an array, as in [toolset, { other }]."
      : "Make one with tool(); it needs an `execute`.";
    throw new FairleadError("usage", `\`${name}\` is not a tool. ${hint}`);
  }
  const record = Object.freeze({ ...tools });
  return [{ list: () => record }];
}

/** An AI SDK tool's description may be a function of the run's context. */
function dependsOnContext(record: Readonly<Record<string, unknown>>): boolean {
  return Object.values(record).some((value) => isRecord(value) && typeof value.description === "function");
}

function isToolset(value: unknown): value is Toolset {
  return isRecord(value) && typeof value.list === "function";
}

const NOTHING = Object.freeze({});

async function listMember(member: Member, listing: Listing): Promise<Readonly<Record<string, unknown>>> {
  try {
    return await member.list(listing);
  } catch (error) {
    listing.unavailable(messageOf(error), error instanceof ServerUnavailable ? error.server : undefined);
    return NOTHING;
  }
}

function isSame(a: Readonly<Record<string, unknown>>, b: Readonly<Record<string, unknown>> = NOTHING): boolean {
  if (a === b) return true;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => a[name] === b[name]);
}

async function merge(records: Readonly<Record<string, unknown>>[], { context }: Listing): Promise<Listed> {
  const tools = new Map<string, Tool>();
  const warnings: string[] = [];
  for (const [name, value] of records.flatMap((record) => Object.entries(record))) {
    try {
      if (tools.has(name)) throw new Error("an earlier tool has the same name");
      if (isTool(value)) tools.set(name, value);
      else if (isAiSdkTool(value)) tools.set(name, await fromAiSdk(value, context));
      else throw new Error("it is not a tool");
    } catch (error) {
      warnings.push(`The tool \`${name}\` is left out: ${messageOf(error)}.`);
    }
  }
  return { tools: Object.freeze(Object.fromEntries(tools)), warnings };
}
