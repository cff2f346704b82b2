import type { Json, JsonObject } from "../../core/json.ts";
import { objectOf, objectsOf, sourcesOf, textOf } from "../fields.ts";

interface Slot {
  index: Json | undefined;
  item: JsonObject;
  /** What was streamed, by the name of its event, for a server that never sends the finished item. */
  streamed: Map<string, string>;
  isDone: boolean;
}

/** The events that stream part of an item: the item's type, and the field of the `.done` event with the whole part. */
const PARTS = new Map([
  ["output_text", { type: "message", whole: "text" }],
  ["refusal", { type: "message", whole: "refusal" }],
  ["reasoning_text", { type: "reasoning", whole: "text" }],
  ["function_call_arguments", { type: "function_call", whole: "arguments" }],
]);

/** Gathers the output items of a response. Servers leave out events, indexes and ids, so no one of them is relied on. */
export class OutputItems {
  readonly #slots: Slot[] = [];
  readonly #unfinished = new Set<Slot>();
  readonly #seen = new Set<string>();
  #listed: JsonObject[] = [];

  take(event: JsonObject, source: string): void {
    const [, name = "", phase] = textOf(event.type).split(".");
    if (name === "output_item") return this.#takeItem(event, source, phase === "done");
    if (event.response !== undefined)
      this.#listed = withExactArguments(objectsOf(objectOf(event.response).output), source);
    const part = PARTS.get(name);
    if (!part) return;
    const slot = this.#open(part.type, event.item_id, event.output_index).at(-1);
    if (phase === "delta") {
      const { streamed } = slot ?? this.#add(event, { type: part.type, id: event.item_id ?? null });
      streamed.set(name, (streamed.get(name) ?? "") + textOf(event.delta));
    } else if (slot && (part.type === "function_call" || !slot.streamed.has(name))) {
      slot.streamed.set(name, textOf(event[part.whole]) || (slot.streamed.get(name) ?? ""));
    }
  }

  /** The response's own list, unless it lacks items that the stream gave. */
  all(): JsonObject[] {
    const done = this.#slots.filter(({ isDone }) => isDone).map(({ item }) => item);
    if (this.#listed.length < Math.max(1, done.length)) return this.#slots.map(finished);
    // The API promises usable encrypted reasoning only in the event that ends the item.
    const reasoning = new Map(done.filter((item) => item.id && item.encrypted_content).map((item) => [item.id, item]));
    return this.#listed.map((item) => (item.type === "reasoning" && reasoning.get(item.id)) || item);
  }

  #takeItem(event: JsonObject, source: string, isDone: boolean): void {
    const [item = {}] = withExactArguments([objectOf(event.item)], source);
    if (!isDone) return void this.#add(event, item);
    // An item that is sent twice must not run twice.
    const key = JSON.stringify([event.output_index, item]);
    if ((item.id || item.call_id) && this.#seen.has(key)) return;
    this.#seen.add(key);
    const [slot = this.#add(event, item)] = this.#open(item.type, item.id, event.output_index);
    const written = item.type === "function_call" && !item.arguments && slot.streamed.get("function_call_arguments");
    slot.item = written ? { ...item, arguments: written } : item;
    slot.isDone = true;
    this.#unfinished.delete(slot);
  }

  /** The unfinished items that an event may be about. An id or an index narrows them, if any has it. */
  #open(type: Json | undefined, id: Json | undefined, index: Json | undefined): Slot[] {
    const narrow = (slots: Slot[], fits: (slot: Slot) => boolean) => (slots.some(fits) ? slots.filter(fits) : slots);
    const open = [...this.#unfinished].filter(({ item }) => item.type === type);
    const named = narrow(open, ({ item }) => Boolean(id) && item.id === id);
    return narrow(named, (slot) => index !== undefined && slot.index === index);
  }

  #add({ output_index: index }: JsonObject, item: JsonObject): Slot {
    const slot = { index, item, streamed: new Map(), isDone: false };
    this.#slots.push(slot);
    this.#unfinished.add(slot);
    return slot;
  }
}

function finished({ item, streamed, isDone }: Slot): JsonObject {
  if (isDone) return item;
  // Until an item is done, its encrypted content may be only the beginning.
  const { encrypted_content: _, ...known } = item;
  const written = streamed.get("function_call_arguments");
  if (item.type === "function_call") return { ...known, status: "completed", ...(written && { arguments: written }) };
  const content = [...streamed].map(([type, text]): JsonObject => {
    if (type === "refusal") return { type, refusal: text };
    return type === "output_text" ? { type, text, annotations: [] } : { type, text };
  });
  return {
    ...(item.type === "message" && { role: "assistant" }),
    ...(item.type === "reasoning" && { summary: [] }),
    ...known,
    status: "completed",
    ...(content.length > 0 && { content }),
  };
}

/** Some servers send an object in place of the text of the arguments. The gate must see it as it was written. */
function withExactArguments(items: JsonObject[], source: string): JsonObject[] {
  let sources: Iterator<string, undefined> | undefined;
  return items.map((item) => {
    const given = item.arguments ?? "";
    if (item.type !== "function_call" || typeof given === "string") return item;
    const rewritten = JSON.stringify(given);
    if (typeof given !== "object") return { ...item, arguments: rewritten };
    // The event also repeats the request's tools, whose schemas may have a property of this name.
    sources ??= sourcesOf("arguments", source).values();
    let exact = sources.next().value;
    while (exact !== undefined && JSON.stringify(JSON.parse(exact)) !== rewritten) exact = sources.next().value;
    return { ...item, arguments: exact ?? rewritten };
  });
}
