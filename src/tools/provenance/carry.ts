import { type Labels, mix, NO_LABELS } from "../../core/labels.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { LeafTool, Tool } from "../../core/tool.ts";
import type { Area } from "./ledger.ts";

const VIA = / via (files|memory)$/;

/** A call of the tool that it wraps. */
type Execute = (context: ToolContext) => unknown;
export type Around = (input: unknown, context: ToolContext, execute: Execute) => Promise<unknown>;

/** The tools, trusted in themselves, with each call passed through what `aroundOf` gives for its tool. */
export function carrying(
  tools: Readonly<Record<string, Tool>>,
  aroundOf: (name: string, tool: LeafTool) => Around,
): Record<string, Tool> {
  return Object.fromEntries(
    Object.entries(tools).map(([name, tool]): [string, Tool] => {
      if (tool.kind !== "leaf") return [name, tool];
      const around = aroundOf(name, tool);
      const execute: LeafTool["execute"] = (input, context) =>
        around(input, context, (own) => tool.execute(input, own));
      return [name, { ...tool, untrusted: false, execute }];
    }),
  );
}

/** The labels as the ledger keeps them: by where the data first came from. */
export function atSource(labels: Labels): Labels {
  return mix(
    NO_LABELS,
    labels.map(({ kind, source }) => ({ kind, source: source.replace(VIA, "") })),
  );
}

/** Stored labels as their reader takes them. An approver must be able to tell why a tool that was never called is named. */
export function via(area: Area, stored: Labels, held: Labels): Labels {
  const isHeld = ({ kind, source }: Labels[number]) =>
    held.some((each) => each.kind === kind && each.source === source);
  return stored.map((label) => ({ kind: label.kind, source: label.source + (isHeld(label) ? "" : ` via ${area}`) }));
}

/** Says that the call's result holds these. */
export async function takeLabels(context: ToolContext, labels: Labels): Promise<void> {
  if (labels.length > 0) await context.record({ type: "labels", labels: [...mix(NO_LABELS, labels)] });
}
