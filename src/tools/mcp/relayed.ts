// What a toolset and the gateway agree on about a relayed call. Nothing here loads the SDK.
import { isJsonObject, isRecord, type Json, type JsonObject } from "../../core/json.ts";
import type { Tool } from "../../core/tool.ts";

/** What a client may be asked for, as paths in its capabilities. A relayed call's `caller.can` lists those that it has. */
export const ABILITIES = ["elicitation.form", "elicitation.url", "sampling", "sampling.tools", "roots"] as const;
export type Ability = (typeof ABILITIES)[number];

/** In the schema of a question that is meant for a client: the requests, by the keys that the answer must have. */
export const INPUT_REQUESTS = "x-mcp-input-requests";

/** On the tools that stand for a server's resources, prompts and completions. A copy of the tool keeps it. */
export const STANDS_FOR = Symbol("fairlead.mcp.standsFor");

/** Hears that a resource may have changed, and nothing of its content. */
export interface ResourceWatcher {
  uri: string;
  signal: AbortSignal;
  onUpdate(): void;
  /** The subscription is over, as when its connection was lost. */
  onEnd(): void;
}

export interface StandIn {
  server: string;
  method: string;
  /** Subscribes on the connection that is open, if the server can, and says whether a subscription began now. */
  watch?(this: void, watcher: ResourceWatcher): Promise<boolean>;
}

const NEEDS = "It needs a client with the capabilities: ";
const NUMBER = String.raw`-?[\d.]+(?:e[+-]\d+)?`;
const COUNT = new RegExp(`^(${NUMBER})(?:/(${NUMBER}))?$`);

export function standInOf(tool: Tool & { [STANDS_FOR]?: StandIn }): StandIn | undefined {
  return tool[STANDS_FOR];
}

export function abilitiesOf(caller: JsonObject | undefined): Ability[] {
  const can = caller?.can;
  return Array.isArray(can) ? ABILITIES.filter((ability) => can.includes(ability)) : [];
}

export function abilitiesIn(capabilities: unknown): Ability[] {
  if (!isRecord(capabilities)) return [];
  return ABILITIES.filter((ability) => {
    const [name = "", part] = ability.split(".");
    const declared = capabilities[name];
    if (!isRecord(declared)) return false;
    // An elicitation capability that names no mode means forms.
    return part === undefined || isRecord(declared[part]) || (part === "form" && !declared.url);
  });
}

export function toCapabilities(abilities: readonly Ability[]): Record<string, JsonObject> {
  const capabilities: Record<string, JsonObject> = {};
  for (const [name = "", part] of abilities.map((ability) => ability.split("."))) {
    capabilities[name] = { ...capabilities[name], ...(part !== undefined && { [part]: {} }) };
  }
  return capabilities;
}

/** What a client must have to be sent this entry of `inputRequests`. */
export function abilityFor(request: Json): Ability | undefined {
  if (!isJsonObject(request)) return undefined;
  const params = isJsonObject(request.params) ? request.params : {};
  if (request.method === "elicitation/create") return params.mode === "url" ? "elicitation.url" : "elicitation.form";
  if (request.method === "sampling/createMessage")
    return params.tools || params.toolChoice ? "sampling.tools" : "sampling";
  return request.method === "roots/list" ? "roots" : undefined;
}

/** The last line of the failure of a call that was refused for want of these. */
export function describeNeeds(abilities: readonly Ability[]): string {
  return abilities.length > 0 ? `\n${NEEDS}${abilities.join(", ")}` : "";
}

export function readNeeds(message: string): Ability[] {
  const line = message.slice(message.lastIndexOf("\n") + 1);
  const named = line.startsWith(NEEDS) ? line.slice(NEEDS.length).split(", ") : [];
  return ABILITIES.filter((ability) => named.includes(ability));
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export function describeProgress({ progress, total, message }: Progress): string {
  const count = total === undefined ? String(progress) : `${progress}/${total}`;
  return message ? `${message} (${count})` : count;
}

/** The inverse of `describeProgress`. Nothing for text with no count. */
export function readProgress(text: string): Progress | undefined {
  const start = text.endsWith(")") ? text.lastIndexOf(" (") : -1;
  const [, progress, total] = COUNT.exec(start < 0 ? text : text.slice(start + 2, -1)) ?? [];
  if (!Number.isFinite(Number(progress)) || !Number.isFinite(Number(total ?? 0))) return undefined;
  return {
    progress: Number(progress),
    ...(total !== undefined && { total: Number(total) }),
    ...(start > 0 && { message: text.slice(0, start) }),
  };
}
