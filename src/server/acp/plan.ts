import type { PlanEntry, SessionUpdate } from "@agentclientprotocol/sdk";
import type { JournalEvent } from "../../core/journal/events.ts";
import { canonical } from "../../core/json.ts";
import { actorOf, sheetIn } from "../../display/plan.ts";
import { prose } from "./markdown.ts";

/** The steps of the latest checked plan, and how far each has got. */
export class PlanProgress {
  #entries = new Map<string, PlanEntry>();
  /** By the call or the child that carries each out. */
  readonly #steps = new Map<string, PlanEntry>();

  /** Gives the whole plan, if the event changed it. */
  apply(event: JournalEvent): SessionUpdate[] {
    if (!this.#change(event)) return [];
    return [{ sessionUpdate: "plan", entries: structuredClone([...this.#entries.values()]) }];
  }

  #change(event: JournalEvent): boolean {
    if (event.type === "call.proposed") return !event.undoes && this.#begin(event.call, event.label);
    if (event.type === "run.started") return this.#begin(event.run, event.label);
    if (event.type === "run.rested") return event.status !== "waiting" && this.#end(event.run, event.status === "done");
    if (event.type !== "call.finished") return false;
    const sheet = event.outcome.status === "ok" && sheetIn(event.tool, event.outcome.output);
    if (!sheet) return this.#end(event.call, event.outcome.status === "ok");
    // An approval gives the plan back, edited or not.
    const before = canonical([...this.#entries]);
    this.#entries = new Map(
      sheet.steps.map((step) => [
        step.id,
        { content: prose(step.title ?? `${step.id}: ${actorOf(step)}`), priority: "medium", status: "pending" },
      ]),
    );
    return canonical([...this.#entries]) !== before;
  }

  #begin(id: string, label: string | undefined): boolean {
    const entry = this.#entries.get(label ?? "");
    if (!entry) return false;
    this.#steps.set(id, entry);
    entry.status = "in_progress";
    return true;
  }

  /** The protocol has no status for a step that failed, so it is left as still to do. */
  #end(id: string, isDone: boolean): boolean {
    const entry = this.#steps.get(id);
    if (entry) entry.status = isDone ? "completed" : "pending";
    return entry !== undefined;
  }
}
