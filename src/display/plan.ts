import { isJsonObject, type Json, type JsonObject } from "../core/json.ts";
import { formatUsd, plural } from "../core/text.ts";
import type { Effect } from "../core/tool.ts";

/** The internal tools of a plan. Whatever shows a run knows a plan by them. */
export const PLAN_TOOLS = "plan_tools";
export const PLAN_CHECK = "plan_check";
export const PLAN_APPROVAL = "plan_approval";
/** The label of the planner's runs, which no step may take as its id. */
export const PLANNER = "planner";

export type PlanStep = { id: string; title?: string; after?: string[] } & (
  | { tool: string; input: JsonObject }
  | { agent: string; task: string }
);

export type Plan = { steps: PlanStep[]; answer?: string };

/** What the gate expects of a step. */
export type Outlook = {
  /** The steps that it waits for, by `after` or by a reference. */
  needs: string[];
  /** `none` for an agent or a composite, whose own calls are judged one by one. */
  effect: Effect | "none";
  /** A tool's price, or an agent's limit. `null` if it is unknown. */
  usd: number | null;
  undoneBy?: string;
  /** Absent where that depends on arguments which earlier steps will give. */
  action?: "allow" | "ask";
  reason?: string;
  /** Present if an approval of the plan covers the step. */
  cover?: string;
};

/** A checked plan, with an outlook for each step, in the same order. */
export type PlanSheet = Plan & { on: { steps: Outlook[] } };
export type SheetRow = PlanStep & Outlook;

/** The plan in the input of an approval, or in the output of a check. */
export function sheetIn(tool: string, value: Json | undefined): PlanSheet | undefined {
  return (tool === PLAN_CHECK || tool === PLAN_APPROVAL) && isSheet(value) ? value : undefined;
}

function isSheet(value: Json | undefined): value is PlanSheet {
  if (!isJsonObject(value) || !isJsonObject(value.on)) return false;
  const [steps, outlooks] = [value.steps, value.on.steps];
  return (
    Array.isArray(steps) &&
    Array.isArray(outlooks) &&
    steps.length === outlooks.length &&
    steps.every((step) => isJsonObject(step) && typeof step.id === "string") &&
    outlooks.every((outlook) => isJsonObject(outlook) && Array.isArray(outlook.needs))
  );
}

export function rowsOf({ steps, on }: PlanSheet): SheetRow[] {
  return steps.flatMap((step, index) => (on.steps[index] ? { ...step, ...on.steps[index] } : []));
}

/** Each step comes one layer after the last that it needs. Steps on a cycle, or after one, are left out. */
export function layersOf<Step extends { id: string; needs: readonly string[] }>(steps: readonly Step[]): Step[][] {
  const layers: Step[][] = [];
  const left = new Set(steps.map(({ id }) => id));
  for (;;) {
    const layer = steps.filter(({ id, needs }) => left.has(id) && !needs.some((need) => left.has(need)));
    if (layer.length === 0) return layers;
    for (const { id } of layer) left.delete(id);
    layers.push(layer);
  }
}

export const actorOf = (step: PlanStep) => ("tool" in step ? step.tool : `agent ${step.agent}`);

export function riskOf({ effect }: Outlook): string {
  return { read: "reads", local: "changes the workspace", write: "writes", none: "may write" }[effect];
}

export function costOf(row: SheetRow): string {
  if (row.usd === null) return "cost unknown";
  if ("agent" in row) return `up to ${formatUsd(row.usd)}`;
  return row.usd === 0 ? "no fee" : formatUsd(row.usd);
}

/** Nothing for a read. */
export function rollbackOf(row: SheetRow): string | undefined {
  if (row.effect === "read") return undefined;
  if (row.effect === "none") return "undone call by call, where possible";
  if (row.undoneBy === undefined) return "cannot be undone";
  return row.undoneBy === actorOf(row) ? "can be undone" : `undone by ${row.undoneBy}`;
}

/** Who decides on the step. `isWhole` says that the plan is put to a person. */
export function consentOf({ effect, action, cover }: Outlook, isWhole: boolean): string {
  if (effect === "none" && action !== "ask") return "its calls are judged one by one";
  if (cover !== undefined && isWhole) return "covered by the approval";
  return action === undefined ? "judged when it starts" : action === "ask" ? "asks by itself" : "allowed";
}

export const stakesOf = (row: SheetRow) =>
  [riskOf(row), costOf(row), rollbackOf(row)].filter((fact) => fact !== undefined);

export const factsOf = (row: SheetRow, isWhole: boolean) => [...stakesOf(row), consentOf(row, isWhole)];

export const isLasting = ({ effect, undoneBy }: Outlook) => (effect === "write" || effect === "local") && !undoneBy;

/** An unknown cost is never counted as nothing. */
function estimateOf(rows: readonly SheetRow[]): string {
  const unknown = rows.filter(({ usd }) => usd === null).length;
  const known = rows.reduce((sum, { usd }) => sum + (usd ?? 0), 0);
  const isBound = rows.some((row) => "agent" in row && row.usd !== null);
  const sum = `${isBound ? "up to " : ""}${formatUsd(known)}`;
  if (unknown === 0) return known === 0 ? "no fee" : sum;
  return known === 0
    ? `cost unknown for ${plural(unknown, "step")}`
    : `${sum}, plus ${plural(unknown, "step")} of unknown cost`;
}

export function headlineOf(rows: readonly SheetRow[]): string {
  const lasting = rows.filter(isLasting);
  const warning = lasting.length > 0 ? [`${lasting.length} cannot be undone`] : [];
  return [plural(rows.length, "step"), estimateOf(rows), ...warning].join(" · ");
}

/** A plan's approval in a few words, in place of its arguments. */
export function summaryIn(tool: string, value: Json | undefined): string | undefined {
  const sheet = sheetIn(tool, value);
  return sheet && headlineOf(rowsOf(sheet));
}

/** Why a plan went back to the planner, from the output of its check. */
export function problemsIn(tool: string, value: Json): string[] {
  const { problems } = tool === PLAN_CHECK && isJsonObject(value) ? value : {};
  return Array.isArray(problems) ? problems.filter((problem) => typeof problem === "string") : [];
}

/** A call's arguments, less a plan's outlooks, which are worked out afresh after an edit. */
export function editableIn(tool: string, input: Json): Json {
  const sheet = sheetIn(tool, input);
  if (!sheet) return input;
  const { on: _, ...plan } = sheet;
  return plan;
}
