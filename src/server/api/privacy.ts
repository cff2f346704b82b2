import { homedir } from "node:os";
import { basename, dirname } from "node:path";
import type { RunEvent } from "../../core/journal/events.ts";
import type { Fact } from "../../core/journal/facts.ts";
import type { Run } from "../../core/journal/view.ts";
import { escapeRegExp } from "../../core/text.ts";
import type { Runtime } from "../../runtime/runtime.ts";

// What only an admin is told: where things are on this machine, and how its agents are set up.
// Arguments and results are never changed, since an approver must see exactly what will run.

export type Mask = (text: string) => string;

/** Takes this machine's folders out of a message. */
export function pathMask(runtime: Runtime): Mask {
  const { path } = runtime.internals.host.store;
  const state = path === undefined ? "" : dirname(path);
  const folders = [basename(state) === ".fairlead" ? dirname(state) : state, process.cwd(), homedir()]
    .filter((folder) => dirname(folder) !== folder && folder !== "")
    .toSorted((a, b) => b.length - a.length)
    .map(escapeRegExp);
  if (folders.length === 0) return String;
  const pattern = new RegExp(`(?<![\\w.-])(${folders.join("|")})(?![\\w-])`, "g");
  return (text) => text.replace(pattern, "…");
}

export function discreetRun({ worktree: _worktree, ...run }: Run, mask: Mask): Run {
  if (run.reason !== undefined) run.reason = mask(run.reason);
  if (run.warnings) run.warnings = run.warnings.map(mask);
  for (const call of run.undo?.notReversed ?? []) call.reason = mask(call.reason);
  return run;
}

export function discreetEvent<Event extends RunEvent>(event: Event, mask: Mask): Event;
export function discreetEvent(event: RunEvent, mask: Mask): RunEvent {
  switch (event.type) {
    case "run.started":
      return { ...event, source: undefined };
    case "run.configured":
      return { ...event, instructions: undefined, model: event.model && { id: event.model.id } };
    // Instructions that change during a run join its history as a note.
    case "model.requested":
      return { ...event, notes: undefined, summary: undefined };
    case "history.compacted":
      return { ...event, messages: [] };
    case "run.rested":
      return { ...event, reason: event.reason && mask(event.reason) };
    case "warning.raised":
    case "model.failed":
      return { ...event, message: mask(event.message) };
    case "call.failed":
      return { ...event, failure: { ...event.failure, message: mask(event.failure.message) } };
    case "call.finished":
      if (event.outcome.status === "ok") return event;
      return { ...event, outcome: { ...event.outcome, message: mask(event.outcome.message) } };
    case "call.paused":
      return { ...event, pause: { ...event.pause, state: null } };
    case "call.recorded":
      return { ...event, fact: discreetFact(event.fact) };
    default:
      return event;
  }
}

function discreetFact(fact: Fact): Fact {
  if (fact.type === "worktree") return { ...fact, path: "…" };
  if (fact.type === "state") return { ...fact, value: null };
  return "root" in fact ? { ...fact, root: "…" } : fact;
}
