import { join } from "node:path";
import { type Tool, tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import { list } from "../../sandbox/lenient-fs.ts";
import { realOf } from "../../sandbox/paths.ts";
import { oncePerRun } from "../per-run.ts";
import { takeLabels } from "./carry.ts";
import { type LabelledPlace, WorkspaceLabels } from "./workspace-labels.ts";

const NO_TOOLS = Object.freeze({});

/** AGENTS.md and the skills reach the model with no call. Where they have labels, a setup duty hands those to the run. */
export function instructionLabels(place: LabelledPlace): Toolset<Tool> {
  const labelsFor = oncePerRun(() => {
    const labels = new WorkspaceLabels(place);
    const names = list(place.workspace).filter(({ name }) => /^(agents\.md|\.agents)$/i.test(name));
    const paths = names.map(({ name }) => realOf(join(place.workspace, name)));
    return paths.flatMap((path) => labels.of(path, [{ content: path }], []));
  });
  const tools = Object.freeze({
    inherit_labels: tool({
      description: "Take the labels of the workspace's instructions.",
      inputSchema: { type: "object" },
      duty: "setup",
      effect: "read",
      untrusted: false,
      execute: (_, context) => takeLabels(context, labelsFor(context.runId)),
    }),
  });
  return { list: ({ runId }) => (labelsFor(runId).length > 0 ? tools : NO_TOOLS) };
}
