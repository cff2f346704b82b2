import { readText } from "../../config/text-file.ts";
import { FairleadError, messageOf } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/journal/events.ts";
import { fold } from "../../core/journal/fold.ts";
import { emptyState } from "../../core/journal/state.ts";
import { isRecord } from "../../core/json.ts";
import { showJson } from "../../display/escape.ts";

const MAX_BYTES = 200_000_000;

/** A run's events as JSON Lines, without the paths at which it was started. */
export function formatRecording(events: readonly JournalEvent[]): string {
  const portable = (event: JournalEvent) =>
    event.type === "run.started" && event.source
      ? { ...event, source: { ...event.source, config: undefined, cwd: undefined } }
      : event;
  return events.map((event) => `${showJson(portable(event))}\n`).join("");
}

/** Reads what `fairlead record` or `fairlead export` wrote. */
export async function readRecording(file: string): Promise<JournalEvent[]> {
  const events: JournalEvent[] = [];
  for (const [index, line] of (await readText(file, MAX_BYTES)).split("\n").entries()) {
    if (line.trim() === "") continue;
    try {
      events.push(JSON.parse(line));
    } catch {
      throw new FairleadError(
        "usage",
        `${file}:${index + 1}: This is not JSON. A recording has one event a line, as \`fairlead record\` writes it.`,
      );
    }
  }
  checkRecording(events, file);
  return events;
}

/** Throws unless these are one run's events, from its start and with none left out. */
export function checkRecording(events: readonly JournalEvent[], name = "The recording"): void {
  const refuse = (problem: string) =>
    new FairleadError("usage", `${name} cannot be replayed: ${problem}. Record one run with \`fairlead record\`.`);
  if (!Array.isArray(events) || events.length < 2) throw refuse("it holds no run");
  const state = emptyState();
  for (const [index, event] of events.entries()) {
    if (!isRecord(event) || typeof event.type !== "string" || typeof event.at !== "number")
      throw refuse(`entry ${index + 1} is not an event`);
    if (event.cursor !== index + 1)
      throw refuse(event.cursor === 1 ? "it holds more than one run" : `event ${index + 1} is missing`);
  }
  for (const event of events) {
    try {
      fold(state, structuredClone(event));
    } catch (error) {
      throw refuse(`event ${event.cursor} is damaged (${messageOf(error)})`);
    }
  }
}
