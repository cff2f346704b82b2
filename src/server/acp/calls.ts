import { resolve } from "node:path";
import type { ToolCall, ToolCallContent, ToolKind } from "@agentclientprotocol/sdk";
import { parsePatch } from "diff";
import type { Outcome } from "../../core/journal/events.ts";
import { isJsonObject, type Json } from "../../core/json.ts";
import { undelimit } from "../../core/labels.ts";
import { shorten } from "../../core/text.ts";
import { escapeLine, showJson } from "../../display/escape.ts";
import { summaryIn } from "../../display/plan.ts";
import { PROPOSE_PLAN } from "../../policies/modes.ts";
import { code, fenced, prose } from "./markdown.ts";

export interface Call {
  tool: string;
  input: Json;
  /** The folder that its paths start from. */
  root: string;
  /** The child that makes it. */
  agent?: string;
}

const MAX_SUBJECT_LENGTH = 200;
const MAX_RESULT_LENGTH = 20_000;

/** `about` names the arguments that go in the title. */
const BUILT_IN = new Map<string, { kind: ToolKind; verb: string; about: string[]; isOnFiles?: true }>([
  ["read_file", { kind: "read", verb: "Read", about: ["path"], isOnFiles: true }],
  ["write_file", { kind: "edit", verb: "Write", about: ["path"], isOnFiles: true }],
  ["edit_file", { kind: "edit", verb: "Edit", about: ["path"], isOnFiles: true }],
  ["move_file", { kind: "move", verb: "Move", about: ["from", "to"], isOnFiles: true }],
  ["delete_file", { kind: "delete", verb: "Delete", about: ["path"], isOnFiles: true }],
  ["list_files", { kind: "read", verb: "List files", about: ["path"] }],
  ["glob", { kind: "search", verb: "Find", about: ["pattern"] }],
  ["grep", { kind: "search", verb: "Search for", about: ["pattern"] }],
  ["shell", { kind: "execute", verb: "Run", about: ["command"] }],
  ["run_code", { kind: "execute", verb: "Run a script", about: [] }],
  ["web_fetch", { kind: "fetch", verb: "Fetch", about: ["url"] }],
  ["search_tools", { kind: "search", verb: "Look for tools", about: ["query"] }],
  ["read_result", { kind: "read", verb: "Read a stored result", about: [] }],
  ["use_skill", { kind: "read", verb: "Use the skill", about: ["name"] }],
  [PROPOSE_PLAN, { kind: "think", verb: "Propose a plan", about: [] }],
]);

function textAt(input: Json, key: string): string | undefined {
  const value = isJsonObject(input) ? input[key] : undefined;
  return typeof value === "string" ? value : undefined;
}

export const textContent = (text: string): ToolCallContent => ({ type: "content", content: { type: "text", text } });

export function describeCall({ tool, input, root, agent }: Call): Omit<ToolCall, "toolCallId"> {
  const known = BUILT_IN.get(tool);
  const subjects = known?.about.flatMap((key) => textAt(input, key) ?? []) ?? [];
  const subject = subjects.map((text) => code(shorten(text, MAX_SUBJECT_LENGTH))).join(" to ");
  const plan = summaryIn(tool, input);
  const title = known ? `${known.verb} ${subject}`.trim() : plan ? `Plan: ${plan}` : nameOf(tool);
  const line = isJsonObject(input) ? (input.offset ?? input.afterLine) : undefined;
  const at = typeof line === "number" && Number.isSafeInteger(line) && line > 0 && line < 2 ** 32 && { line };
  return {
    title: agent === undefined ? title : `${nameOf(agent)}: ${title}`,
    name: escapeLine(shorten(tool, MAX_SUBJECT_LENGTH)),
    kind: known?.kind ?? (plan ? "think" : "other"),
    rawInput: input,
    ...(known?.isOnFiles && { locations: subjects.map((path) => ({ path: resolve(root, path), ...at })) }),
  };
}

function nameOf(name: string): string {
  return /^[\w.-]{1,100}$/.test(name) ? name : code(shorten(name, 100));
}

/** Each hunk of what a file tool is about to change, from its preview. A preview that was cut short gives none. */
export function previewDiffs({ tool, input, root }: Call, preview: string | undefined): ToolCallContent[] {
  const path = textAt(input, "path");
  if (BUILT_IN.get(tool)?.kind !== "edit" || path === undefined || !preview?.endsWith("\n")) return [];
  try {
    return parsePatch(preview).flatMap(({ oldFileName, hunks }) =>
      hunks.map(({ lines }): ToolCallContent => {
        const side = (mark: string) =>
          lines.flatMap((line) => (line.startsWith(" ") || line.startsWith(mark) ? `${line.slice(1)}\n` : [])).join("");
        const oldText = oldFileName === "/dev/null" ? null : side("-");
        return { type: "diff", path: resolve(root, path), oldText, newText: side("+") };
      }),
    );
  } catch {
    return [];
  }
}

export function resultContent(call: Call, outcome: Outcome): ToolCallContent[] {
  if (outcome.status !== "ok") return [resultText(outcome.message)];
  const { output, images = [], warnings = [] } = outcome;
  const text = outcome.text ?? (typeof output === "string" ? output : showJson(output, 2));
  return [
    ...changeOf(call, text),
    ...(text === "" ? [] : [resultText(text)]),
    ...images.map(({ mediaType, data }): ToolCallContent => ({
      type: "content",
      content: { type: "image", mimeType: mediaType, data },
    })),
    ...warnings.map((warning) => textContent(prose(warning))),
  ];
}

function resultText(text: string): ToolCallContent {
  return textContent(fenced(shorten(undelimit(text), MAX_RESULT_LENGTH)));
}

/** The journal does not hold what a write replaced, and a diff with no old text would call the file new. */
function changeOf({ tool, input, root }: Call, result: string): ToolCallContent[] {
  const path = textAt(input, "path");
  const newText = textAt(input, tool === "write_file" ? "content" : "newText");
  if (path === undefined || newText === undefined) return [];
  const diff = { type: "diff", path: resolve(root, path), newText } as const;
  if (tool === "edit_file") return [{ ...diff, oldText: textAt(input, "oldText") ?? "" }];
  if (tool !== "write_file") return [];
  return [result.startsWith("Created ") ? { ...diff, oldText: null } : resultText(newText)];
}
