import type { Json, JsonObject } from "../../core/json.ts";
import { objectOf, objectsOf, sourcesOf, textOf } from "../fields.ts";
import { gatherOpaque } from "./opaque.ts";

interface Fragment {
  index: Json | undefined;
  id: string;
  name: string;
  arguments: string;
}

export interface StreamedCall extends Fragment {
  opaque: JsonObject;
  /** The name has been sent since the last piece of the arguments, which is how a server announces a call. */
  wasJustNamed: boolean;
}

const CALL_FIELDS = new Set(["index", "id", "type", "function"]);
const FUNCTION_FIELDS = new Set(["name", "arguments"]);

/** Adds the `tool_calls` of one delta. Servers repeat, omit or reuse both ids and indexes, so neither decides alone. */
export function gatherCalls(calls: StreamedCall[], deltas: Json | undefined, source: string): void {
  let sources: string[] | undefined;
  for (const delta of objectsOf(deltas)) {
    const called = objectOf(delta.function);
    const given = called.arguments ?? "";
    const exact = typeof given === "object" ? (sources ??= sourcesOf("arguments", source)).shift() : undefined;
    const call = place(calls, {
      index: delta.index ?? undefined,
      id: textOf(delta.id),
      name: textOf(called.name),
      arguments: typeof given === "string" ? given : (exact ?? JSON.stringify(given)),
    });
    if (!call) continue;
    gatherOpaque(call.opaque, delta, CALL_FIELDS);
    const inner = objectOf(call.opaque.function);
    gatherOpaque(inner, called, FUNCTION_FIELDS);
    if (Object.keys(inner).length > 0) call.opaque.function = inner;
  }
}

/** Adds a fragment to the call that it continues, or begins a call with it. */
function place(calls: StreamedCall[], fragment: Fragment): StreamedCall | undefined {
  const { index, id, name, arguments: text } = fragment;
  const candidates = index === undefined ? calls : calls.filter((call) => call.index === index);
  const open = candidates.findLast((call) => id !== "" && call.id === id) ?? candidates.at(-1);
  // Some servers end by sending each call again, whole. It must not run twice.
  if (open && id !== "" && open.id === id && open.name === name && open.arguments === text && isWhole(text))
    return open;

  if (!open || beginsAnother(open, fragment)) {
    if (id === "" && name === "" && text === "") return undefined;
    const call = { ...fragment, name: name || (open?.name ?? ""), opaque: {}, wasJustNamed: false };
    calls.push(call);
    return call;
  }
  open.id ||= id;
  if (name !== open.name) open.name += name;
  open.arguments += text;
  open.wasJustNamed = text === "" && (open.wasJustNamed || name !== "");
  return open;
}

function beginsAnother(open: StreamedCall, { id, name, arguments: text }: Fragment): boolean {
  if (name !== "" && open.name !== "") {
    if (id !== "" && open.id !== "" && id !== open.id) return true;
    const isRestOfName = open.id !== "" && id === "" && open.arguments === "";
    if (name !== open.name) return !isRestOfName;
  }
  return (name !== "" || open.wasJustNamed) && text.trimStart().startsWith("{") && isWhole(open.arguments);
}

function isWhole(json: string): boolean {
  if (!json.trimEnd().endsWith("}")) return false;
  try {
    JSON.parse(json);
    return true;
  } catch {
    return false;
  }
}
