import type { ToolBash20250124, ToolTextEditor20250728 } from "@anthropic-ai/sdk/resources/messages";
import type { Json, JsonObject } from "../../core/json.ts";
import type { StandardShape, ToolDefinition } from "../../core/model.ts";
import { parseArguments } from "../../core/schema/arguments.ts";
import { memoize } from "../body.ts";
import { textOf } from "../fields.ts";

export const BASH: ToolBash20250124 = { type: "bash_20250124", name: "bash" };
export const EDITOR: ToolTextEditor20250728 = { type: "text_editor_20250728", name: "str_replace_based_edit_tool" };

/** The names of our tools that are offered in Anthropic's form, by shape. */
export type NativeTools = ReadonlyMap<StandardShape, string>;

/** A native tool stands in only if each of its shapes belongs to exactly one tool, and no other tool has its name. */
export const nativeToolsOf = memoize((tools: readonly ToolDefinition[]): NativeTools => {
  const pick = (native: string, shapes: StandardShape[]) => {
    const found = shapes.flatMap((shape) => {
      const [only, second] = tools.filter((tool) => tool.shape === shape);
      return only && !second ? [[shape, only.name] as const] : [];
    });
    const isTaken = tools.some(({ name }) => name === native && !found.some(([, own]) => own === name));
    return found.length === shapes.length && !isTaken ? found : [];
  };
  return new Map([...pick(BASH.name, ["shell"]), ...pick(EDITOR.name, ["read-file", "write-file", "edit-file"])]);
});

interface Call {
  name: string;
  arguments: string;
}

/** Our form of a call to a native tool, or `undefined` for any other call. */
export function translateCall(call: Call, natives: NativeTools): Call | undefined {
  const shell = natives.get("shell");
  if (call.name === BASH.name && shell !== undefined) return { name: shell, arguments: call.arguments };
  if (call.name !== EDITOR.name || !natives.has("edit-file")) return undefined;
  const parsed = parseArguments(call.arguments);
  // The gate reads the same text, and tells the model what is wrong with it.
  if (parsed.problem !== undefined) return call;
  const translated = translateEdit(parsed.value);
  // No tool can have such a name, so nothing runs, and the error that quotes it says why.
  if (typeof translated === "string") return { name: `${EDITOR.name} (${translated})`, arguments: call.arguments };
  return { name: natives.get(translated.shape) ?? call.name, arguments: JSON.stringify(translated.input) };
}

const COMMANDS = new Map([
  ["view", { needs: ["path"], takes: ["view_range"] }],
  ["create", { needs: ["path", "file_text"], takes: [] }],
  ["str_replace", { needs: ["path", "old_str"], takes: ["new_str"] }],
  ["insert", { needs: ["path", "insert_line", "insert_text"], takes: [] }],
]);

/** Gives the problem, as text, if there is no exact translation. */
function translateEdit({ command, ...given }: JsonObject): { shape: StandardShape; input: object } | string {
  const fields = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
  const name = textOf(command);
  const syntax = COMMANDS.get(name);
  if (!syntax) return `command must be one of ${[...COMMANDS.keys()].join(", ")}`;
  const known = [...syntax.needs, ...syntax.takes];
  if (Object.keys(fields).some((key) => !known.includes(key))) return `${name} takes only ${known.join(", ")}`;
  const missing = syntax.needs.filter((key) => fields[key] === undefined);
  if (missing.length > 0) return `${name} needs ${missing.join(", ")}`;

  const { path, file_text, old_str, new_str = "", insert_line, insert_text, view_range } = fields;
  if (name === "create") return { shape: "write-file", input: { path, content: file_text } };
  if (name === "str_replace") return { shape: "edit-file", input: { path, oldText: old_str, newText: new_str } };
  if (name === "insert") return { shape: "edit-file", input: { path, afterLine: insert_line, newText: insert_text } };
  const lines = view_range === undefined ? {} : linesOf(view_range);
  if (!lines) return "view_range must be [first, last], counted from 1, with -1 as last for the end";
  return { shape: "read-file", input: { path, ...lines } };
}

function linesOf(range: Json): { offset: number; limit?: number } | undefined {
  const [first, last] = Array.isArray(range) && range.length === 2 && range.every(Number.isSafeInteger) ? range : [];
  if (typeof first !== "number" || typeof last !== "number" || first < 1) return undefined;
  if (last === -1) return { offset: first };
  return last >= first ? { offset: first, limit: last - first + 1 } : undefined;
}
