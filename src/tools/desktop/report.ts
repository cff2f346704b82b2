import type { Image } from "../../core/model.ts";
import { plural } from "../../core/text.ts";
import { ToolResult } from "../../core/tool-result.ts";
import { describeRefusal, type Refusal } from "../egress-log.ts";
import type { Made } from "../workspace/artifacts.ts";
import type { Point } from "./scale.ts";

const MAX_NAMED = 20;

export interface Report {
  /** The title of the window that gets the keys. */
  window?: string;
  otherWindows: string[];
  /** In the screenshot's pixels. */
  pointer?: Point;
  /** Says that an earlier desktop was lost, or that the application has ended. */
  notice?: string;
  refused: Refusal[];
  /** The files that changed meanwhile. */
  changed?: string[];
  artifacts?: Made["artifacts"];
}

export function resultOf(report: Report, image: Image | undefined): ToolResult<Report> {
  const { window, otherWindows, pointer, notice, refused, changed = [] } = report;
  const more = changed.length > MAX_NAMED ? `, and ${plural(changed.length - MAX_NAMED, "other")}` : "";
  const lines = [
    notice && `[${notice}]`,
    window === undefined ? "No window is open." : `Window: ${JSON.stringify(window)}`,
    otherWindows.length > 0 && `Other windows: ${listTitles(otherWindows)}`,
    pointer && `The pointer is at (${pointer.x}, ${pointer.y}).`,
    changed.length > 0 && `[Changed files: ${changed.slice(0, MAX_NAMED).join(", ")}${more}]`,
    ...refused.map(describeRefusal),
  ];
  return new ToolResult(report, lines.filter(Boolean).join("\n"), image ? [image] : []);
}

export function listTitles(titles: readonly string[]): string {
  return titles
    .slice(-MAX_NAMED)
    .map((title) => JSON.stringify(title))
    .join(", ");
}
