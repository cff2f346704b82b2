import { type Labels, mix } from "../../core/labels.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Tool } from "../../core/tool.ts";
import type { Workspace } from "../workspace/types.ts";
import { carrying, takeLabels } from "./carry.ts";
import { type LabelledPlace, placeOf, WorkspaceLabels } from "./workspace-labels.ts";

/** Tools that run commands. A command may read any file and write any file, so it trades labels with the whole workspace. */
export function labelCommands(
  tools: Readonly<Record<string, Tool>>,
  workspace: Workspace,
  place: LabelledPlace,
  { confines }: { confines: boolean },
): Record<string, Tool> {
  return carrying(tools, (name, { duty }) => async (_, context, execute) => {
    await workspace.prepareToChange(context);
    // What the user's own setup installs is part of their workspace, and the model sees none of its output.
    if (duty === "setup")
      return asCommand(place, { ...context, record: withoutLabels(context) }, () => execute(context));
    // With no sandbox, nothing tells whether it used the network.
    const unseen: Labels = confines ? [] : [{ kind: "untrusted", source: name }];
    return asCommand(place, context, execute, unseen);
  });
}

/** `work` gets a context that notices each connection, also that of a job which outlives the call. */
export async function asCommand<T>(
  place: LabelledPlace,
  context: ToolContext,
  work: (context: ToolContext) => T,
  own: Labels = [],
): Promise<Awaited<T>> {
  const labels = new WorkspaceLabels(placeOf(place, context));
  let held = mix(context.labels, own);
  const readable = () => mix(own, labels.ofAll(held));
  labels.mayWriteAnywhere(mix(held, readable()));
  const record: ToolContext["record"] = async (fact) => {
    const recorded = context.record(fact);
    if (fact.type !== "egress" || !fact.allowed) return recorded;
    const fetched: Labels = [{ kind: "untrusted", source: fact.host }];
    held = mix(held, fetched);
    const mark = async () => labels.mayWriteAnywhere(fetched);
    await Promise.all([recorded, takeLabels(context, fetched), mark()]);
  };
  try {
    return await work({ ...context, record });
  } finally {
    await takeLabels(context, readable());
  }
}

function withoutLabels(context: ToolContext): ToolContext["record"] {
  return async (fact) => (fact.type === "labels" ? undefined : context.record(fact));
}
