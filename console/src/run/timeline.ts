import type {
  Answer,
  Cost,
  Delta,
  JournalEvent,
  Outcome,
  RestStatus,
  RunEvent,
  WaitRequest,
} from "../../../src/core/journal/events.ts";
import { isJsonObject, type Json } from "../../../src/core/json.ts";
import type { Attachments } from "../../../src/core/model.ts";
import type { Screenshot } from "../../../src/core/screenshot.ts";
import { PLAN_APPROVAL, PLAN_CHECK, type PlanSheet, sheetIn } from "../../../src/display/plan.ts";
import { type Note, noteOf } from "./notes.ts";
import { type OutsideData, splitMessage } from "./outside-data.ts";

interface Common {
  /** Stable while the journal grows. */
  key: string;
  at: number;
  /** On the timeline's own clock, which stands still while the run rests. `to` is absent until it has ended. */
  from: number;
  to?: number;
}

export interface StepEntry extends Common, Pick<Cost, "usage" | "usd"> {
  kind: "step";
  number: number;
  role: "reply" | "draft" | "summary";
  model?: string;
  text: string;
  reasoning: string;
  notes: Note[];
  hasFailed?: boolean;
}

export interface WaitRecord {
  id: string;
  request: WaitRequest;
  at: number;
  isOpen: boolean;
  answer?: { value: Answer; by?: string; at: number };
}

export interface CallEntry extends Common {
  kind: "call";
  tool: string;
  input: Json;
  /** What its composite calls it. */
  label?: string;
  isReversal: boolean;
  /** The latest call to reverse it. */
  reversal?: CallEntry;
  /** The latest plan that it made. */
  plan?: PlanRecord;
  /** When it first started, on the timeline's clock. */
  startedFrom?: number;
  usd?: number;
  progress?: string;
  /** The screen just before it acted, where nobody was asked. */
  screenshot?: Screenshot;
  outcome?: Outcome;
  /** What a person or a look-up found, if its outcome was unknown. */
  happened?: boolean;
  waits: WaitRecord[];
  notes: Note[];
  children: Entry[];
}

export interface ChildEntry extends Common {
  kind: "child";
  agent: string;
  label?: string;
  status?: RestStatus;
  children: Entry[];
}

export interface PlanRecord {
  /** As it was last shown. */
  sheet: PlanSheet;
  owner: CallEntry;
  approval?: CallEntry;
  /** Those that have begun, by id. */
  steps: Map<string, CallEntry | ChildEntry>;
}

export type Entry =
  | StepEntry
  | CallEntry
  | ChildEntry
  | (Common & { kind: "message"; text: string; outside?: OutsideData } & Attachments)
  | (Common & { kind: "note"; note: Note });

export interface Row {
  entry: Entry;
  depth: number;
}

interface RunRecord {
  entries: Entry[];
  child?: ChildEntry;
  model?: string;
  step?: StepEntry;
}

type EventOf<Prefix extends string> = Extract<JournalEvent, { type: `${Prefix}.${string}` }>;

/** A tree's journal as nested entries. It takes events one at a time, each in constant time, and a repeat changes nothing. */
export class Timeline {
  cursor = 0;
  /** The timeline's clock, in milliseconds. */
  now = 0;
  /** Oldest first. */
  readonly plans: PlanRecord[] = [];
  readonly #top: Entry[] = [];
  readonly #runs = new Map<string, RunRecord>();
  readonly #calls = new Map<string, CallEntry>();
  readonly #waits = new Map<string, WaitRecord>();
  /** The composite that each nested call and each rollback belongs to. */
  readonly #owners = new Map<string, CallEntry | undefined>();
  #activeAt: number | undefined;
  #steps = 0;

  add(event: RunEvent): void {
    if (!("at" in event)) return this.#addDelta(event);
    if (event.cursor <= this.cursor) return;
    this.cursor = event.cursor;
    // The time before a claim is time in which no process had the run.
    if (this.#activeAt !== undefined && event.type !== "run.claimed")
      this.now += Math.max(0, event.at - this.#activeAt);
    if (event.type === "run.started" || event.type === "run.claimed" || this.#activeAt !== undefined)
      this.#activeAt = event.at;
    this.#fold(event, { key: String(event.cursor), at: event.at, from: this.now });
  }

  /** Depth first, without what is inside the entries that are `folded`. */
  rows(folded: ReadonlySet<string> = new Set()): Row[] {
    const rows: Row[] = [];
    const walk = (entries: Entry[], depth: number) => {
      for (const entry of entries) {
        rows.push({ entry, depth });
        if ("children" in entry && !folded.has(entry.key)) walk(entry.children, depth + 1);
      }
    };
    walk(this.#top, 0);
    return rows;
  }

  #addDelta({ type, run, call = "", text }: Delta): void {
    const { step } = this.#runs.get(run) ?? {};
    if (type === "progress.delta") Object.assign(this.#calls.get(call) ?? {}, { progress: text });
    else if (step && step.to === undefined) step[type === "text.delta" ? "text" : "reasoning"] += text;
  }

  #fold(event: JournalEvent, common: Common): void {
    if (event.type === "run.started") {
      const parent = this.#calls.get(event.parent ?? "");
      const child: ChildEntry | undefined = parent && {
        ...common,
        kind: "child",
        agent: event.agent,
        label: event.label,
        children: [],
      };
      if (child) parent?.children.push(child);
      if (child?.label !== undefined) parent?.plan?.steps.set(child.label, child);
      this.#runs.set(event.run, { entries: child?.children ?? this.#top, child });
      return;
    }
    const run = this.#runs.get(event.run);
    if (!run) return;
    const call = "call" in event ? this.#calls.get(event.call ?? "") : undefined;
    const note = noteOf(event);
    if (note && call) call.notes.push(note);
    else if (note && event.type.startsWith("model.")) run.step?.notes.push(note);
    else if (note) {
      const owner = "rollback" in event ? this.#owners.get(event.rollback) : undefined;
      (owner?.children ?? run.entries).push({ ...common, to: this.now, kind: "note", note });
    }
    if (call) this.#foldPlan(call, event);

    switch (event.type) {
      case "run.configured":
        run.model = event.model?.id ?? run.model;
        return;
      case "run.rested":
        if (run.child) Object.assign(run.child, { to: this.now, status: event.status });
        else this.#activeAt = undefined;
        return;
      case "message.received": {
        const { text, labels, images, files } = event;
        run.entries.push({ ...common, to: this.now, kind: "message", ...splitMessage(text, labels), images, files });
        return;
      }
      case "model.requested":
      case "model.replied":
      case "model.settled":
      case "model.failed":
        return this.#foldStep(run, event, common);
      case "wait.opened":
      case "wait.answered":
      case "wait.closed":
        return this.#foldWait(event, call);
      case "rollback.requested":
        this.#owners.set(event.rollback, call);
        return;
      case "call.proposed": {
        const { call: key, tool, input, parent = "", undoes, label } = event;
        const [owner, reversed] = [this.#calls.get(parent), this.#calls.get(undoes ?? "")];
        const entry: CallEntry = {
          ...common,
          key,
          kind: "call",
          tool,
          input,
          label: label ?? reversed?.label,
          isReversal: undoes !== undefined,
          waits: [],
          notes: [],
          children: [],
        };
        this.#calls.set(key, entry);
        this.#owners.set(key, owner);
        (owner?.children ?? run.entries).push(entry);
        if (reversed) reversed.reversal = entry;
        if (label !== undefined) owner?.plan?.steps.set(label, entry);
        return;
      }
      default:
        if (call) this.#foldCall(call, event);
    }
  }

  #foldPlan(call: CallEntry, event: JournalEvent): void {
    const owner = this.#owners.get(call.key);
    if (call.tool === PLAN_CHECK && event.type === "call.finished" && event.outcome.status === "ok") {
      const sheet = sheetIn(call.tool, event.outcome.output);
      if (owner && sheet) this.plans.push((owner.plan = { sheet, owner, steps: new Map() }));
    }
    if (call.tool !== PLAN_APPROVAL || !owner?.plan) return;
    const shown = event.type === "wait.opened" && event.request.kind === "approval" ? event.request.input : undefined;
    const sheet = sheetIn(call.tool, event.type === "call.started" ? event.input : shown);
    if (sheet) Object.assign(owner.plan, { sheet, approval: call });
  }

  #foldStep(run: RunRecord, event: EventOf<"model">, common: Common): void {
    // A reply that was chosen from several drafts has no request of its own.
    if (event.type === "model.requested" || !run.step || run.step.to !== undefined) {
      if (run.step) run.step.to ??= this.now;
      const role = event.type === "model.requested" && event.summary ? "summary" : "reply";
      run.step = {
        ...common,
        kind: "step",
        number: ++this.#steps,
        role,
        model: run.model,
        text: "",
        reasoning: "",
        notes: [],
      };
      run.entries.push(run.step);
    }
    const { step } = run;
    if (event.type === "model.requested") return;
    step.to = this.now;
    if (event.type === "model.failed") Object.assign(step, { hasFailed: true, text: event.partialText ?? "" });
    else Object.assign(step, { usage: event.usage, usd: event.usd });
    if (event.type === "model.replied") Object.assign(step, { text: event.text, model: event.model ?? step.model });
    if (event.type === "model.settled")
      Object.assign(step, { role: event.draft ? "draft" : "summary", text: event.draft?.text ?? "" });
  }

  #foldWait(event: EventOf<"wait">, call: CallEntry | undefined): void {
    if (event.type === "wait.opened") {
      const wait = { id: event.wait, request: event.request, at: event.at, isOpen: true };
      this.#waits.set(wait.id, wait);
      call?.waits.push(wait);
      return;
    }
    const wait = this.#waits.get(event.wait);
    if (!wait) return;
    wait.isOpen = false;
    if (event.type === "wait.answered") wait.answer = { value: event.answer, by: event.by, at: event.at };
  }

  #foldCall(call: CallEntry, event: JournalEvent): void {
    const spend = (usd: number | undefined) => usd && (call.usd = (call.usd ?? 0) + usd);
    if (event.type === "call.scored") spend(event.usd);
    if (event.type === "call.inspected" && isJsonObject(call.input))
      call.input = { ...call.input, on: event.sighting.on };
    if (event.type === "call.recorded" && event.fact.type === "screenshot") call.screenshot = event.fact.screenshot;
    if (event.type === "call.settled") call.happened = event.happened;
    if (event.type === "call.finished") Object.assign(call, { outcome: event.outcome, to: this.now });
    if (event.type !== "call.started") return;
    call.input = event.input;
    call.startedFrom ??= this.now;
    spend(event.spent?.usd);
  }
}
