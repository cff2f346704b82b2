import { messageOf } from "../errors.ts";
import { type CallState, lastApproval, wasEdited } from "../journal/state.ts";
import { isJson, isJsonObject, isRecord, type Json, toJson } from "../json.ts";
import type { Parsed } from "../schema/arguments.ts";
import type { Secrets } from "../secrets.ts";
import { type Effect, EFFECTS, type LeafTool } from "../tool.ts";
import type { Entry } from "./catalog.ts";

/** A call whose input has passed its tool's schema. */
export interface Validated {
  call: CallState;
  entry: Entry;
  /** The value as the journal and the approver have it. */
  json: Json;
  /** The value for the tool, its hooks and the policies. Each gets its own copy, as far as the value is JSON. */
  input(): unknown;
}

export async function validate(call: CallState, entry: Entry, secrets: Secrets): Promise<Parsed<Validated>> {
  try {
    const result = await entry.validate(call.input);
    if (result.problem !== undefined) return result;
    // A secret that the schema put in is kept from the journal. What the model wrote is never rewritten.
    const hasOwnSecret = secrets.foundIn(call.input);
    const render = (value: unknown) => (hasOwnSecret ? toJson(value) : secrets.redactValue(value));
    const pinned = pinnedInput(call, entry) ?? render(result.value);
    // Whether the journal has the value exactly: it is JSON, and nothing in it was redacted.
    const isCarried = (value: unknown) => isJson(value) && (hasOwnSecret || !secrets.foundIn(value));
    const isAllCarried = isCarried(result.value);
    const { sighting } = call;
    const input = () => {
      const value = isAllCarried ? toJson(pinned) : restore(pinned, result.value, isCarried);
      return sighting && Object.keys(sighting.on).length > 0 && isRecord(value)
        ? { ...value, on: toJson(sighting.on) }
        : value;
    };
    return { value: { call, entry, json: render(input()), input } };
  } catch (error) {
    return { problem: `they could not be checked (${messageOf(error)})` };
  }
}

/** What the tool declares, or the lesser effect that its `inspect` found this call to have. */
export function effectOf({ sighting }: CallState, { effect }: LeafTool): Effect {
  return EFFECTS.find((each) => each === effect || each === sighting?.effect) ?? effect;
}

/** A schema may fill in a different default each time; what was approved or started stays as it was. */
function pinnedInput(call: CallState, entry: Entry): Json | undefined {
  if (call.startedWith !== undefined) return call.startedWith;
  const wait = lastApproval(call);
  if (wait?.request.kind !== "approval" || wasEdited(wait)) return undefined;
  return wait.request.definition === entry.digest() ? wait.request.input : undefined;
}

/** The pinned value, with the parts that the journal cannot carry taken from a fresh validation. */
function restore(pinned: Json | undefined, fresh: unknown, isCarried: (value: unknown) => boolean): unknown {
  if (isCarried(fresh) && pinned !== undefined) return toJson(pinned);
  if (fresh instanceof Date && typeof pinned === "string") return new Date(pinned);
  if (Array.isArray(fresh) && Array.isArray(pinned))
    return fresh.map((item, index) => restore(pinned[index], item, isCarried));
  if (!isRecord(fresh) || Object.getPrototypeOf(fresh) !== Object.prototype || !isJsonObject(pinned)) return fresh;
  return Object.fromEntries(Object.entries(fresh).map(([key, item]) => [key, restore(pinned[key], item, isCarried)]));
}
