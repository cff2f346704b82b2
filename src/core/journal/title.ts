import { shorten } from "../text.ts";
import type { StampedEvent } from "./events.ts";

const MAX_LENGTH = 200;

/** A run's title comes from the first of its events that gives one: its message, or its one call. */
export function titleOf(event: StampedEvent): string | undefined {
  if (event.type === "message.received") return oneLine(event.title ?? event.text);
  return event.type === "call.proposed" && !event.duty ? oneLine(event.tool) : undefined;
}

function oneLine(text: string): string {
  return shorten(text.replace(/\s+/g, " ").trim(), MAX_LENGTH);
}
