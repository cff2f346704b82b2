import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import type { Success } from "../../core/gate/results.ts";
import { outcomeText } from "../../core/journal/history.ts";
import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { shorten } from "../../core/text.ts";
import type { Relayed } from "../../runtime/relay/relay.ts";
import type { Hub } from "./hub.ts";
import { nativeResult } from "./passthrough/index.ts";
import { doubtsOf, type Report, REPORT_KEY, type Shortfall, shortfallOf } from "./report.ts";

const REPEAT_NOTE = "This is the stored result of an earlier, identical call. The tool did not run again.";
const UNDONE_NOTE = "The call has since been undone.";

/** A call as it stands, as the result of `tools/call`. Only a success lacks `isError`. */
export function toResult(hub: Hub, relayed: Relayed, outputSchema: JsonObject | undefined): CallToolResult {
  const { run, outcome } = relayed;
  const isRepeat = relayed.isRepeat && outcome !== undefined;
  const notes = [
    ...relayed.edits.map(editNote),
    ...(isRepeat ? [REPEAT_NOTE] : []),
    ...(run.undo?.reversed.length ? [UNDONE_NOTE] : []),
  ];
  const repeat = isRepeat && { isRepeat };
  if (outcome?.status !== "ok") {
    const { report, text } = shortfallOf(hub, relayed);
    return errorResult({ report: { ...report, ...repeat }, text: [text, ...notes].join("\n") });
  }
  // A client would refuse a success without the structure that it was promised, and its model would learn nothing.
  if (outputSchema?.type === "object" && !isJsonObject(outcome.output)) {
    const text = ["The call took effect, but its result is lost. Do not repeat it.", ...notes].join("\n");
    return errorResult({ report: { status: "ok", kind: "contract", run: run.id, ...repeat }, text });
  }
  const native = nativeResult(outcome);
  const { content, _meta: meta, ...rest } = native ?? render(outcome);
  const report: Report = { status: "ok", run: run.id, ...repeat };
  return {
    ...(outputSchema && { structuredContent: outcome.output }),
    ...rest,
    content: [...content, ...[...doubtsOf(run), ...notes].map(textBlock)],
    _meta: { ...meta, [REPORT_KEY]: report },
  };
}

/** It has no `structuredContent`, which some clients would hold to the tool's output schema. */
export function errorResult({ report, text }: Shortfall): CallToolResult {
  return { content: [textBlock(text)], isError: true, _meta: { [REPORT_KEY]: report } };
}

function editNote({ tool, input }: Relayed["edits"][number]): string {
  return `The approver changed the arguments of \`${tool}\` to ${shorten(JSON.stringify(input), 2000)}.`;
}

function render(outcome: Success): CallToolResult {
  const { output, images = [], files = [] } = outcome;
  const content: ContentBlock[] = [
    textBlock(outcomeText(outcome)),
    ...images.map(({ data, mediaType }) => ({ type: "image" as const, data, mimeType: mediaType })),
    ...files.map(({ name, data, mediaType }) => ({
      type: "resource" as const,
      resource: { uri: `attachment:${encodeURIComponent(name)}`, mimeType: mediaType, blob: data },
    })),
  ];
  return { content, ...(isJsonObject(output) && { structuredContent: output }) };
}

function textBlock(text: string): ContentBlock {
  return { type: "text", text };
}
