import type { JournalEvent, RunEvent } from "../../core/journal/events.ts";
import { shorten } from "../../core/text.ts";
import { formatDuration } from "../../display/duration.ts";
import { escapeLine, StreamEscaper } from "../../display/escape.ts";
import { noticeOf } from "../../display/notices.ts";
import {
  callRow,
  compactionText,
  finishedLines,
  indentOf,
  modelFailureLines,
  remark,
  retryLines,
  tagOf,
} from "./calls.ts";
import { factLines } from "./facts.ts";
import { formatCost, joinFacts } from "./format.ts";
import { paragraph, row } from "./layout.ts";
import type { CallEntry, Ledger } from "./ledger.ts";
import { LiveRegion } from "./live.ts";
import { type Line, stdout } from "./output.ts";
import { planLines } from "./plan.ts";
import { dim, MARKS } from "./style.ts";
import { WordWrapper } from "./word-wrap.ts";

/** Shows a run as it works: a line for each call that ends and, on a terminal, what is in flight and what it has cost. */
export class Progress {
  readonly #ledger: Ledger;
  readonly #streams: boolean;
  readonly #warned: Set<string>;
  readonly #live = new LiveRegion((spinner) => this.#liveRows(spinner));
  /** With what each last said of its progress. */
  readonly #running = new Map<CallEntry, string>();
  readonly #escaper = new StreamEscaper();
  readonly #wrapper = new WordWrapper(() => stdout.columns);
  readonly #startedAt = Date.now();
  #activity = "Starting";
  #hasStreamed = false;

  /** With `streams`, the model's text goes to standard output as it arrives. `warned` collects the warnings shown. */
  constructor(ledger: Ledger, { streams, warned }: { streams: boolean; warned: Set<string> }) {
    this.#ledger = ledger;
    this.#streams = streams;
    this.#warned = warned;
  }

  show(event: RunEvent): void {
    if ("at" in event) {
      this.#ledger.add(event);
      this.#live.print(this.#follow(event));
    } else if (event.type === "text.delta" && event.run === this.#ledger.root) this.#stream(event.text);
    else if (event.type === "progress.delta") {
      const call = this.#ledger.calls.get(event.call ?? "");
      if (call && this.#running.has(call)) this.#running.set(call, escapeLine(shorten(event.text, 30)));
    }
  }

  close(): void {
    this.#endText();
    this.#live.close();
  }

  /** Takes in an event, and gives the lines that it leaves behind. */
  #follow(event: JournalEvent): Line[] {
    const depth = this.#ledger.depthOf(event.run);
    switch (event.type) {
      case "model.requested":
        this.#activity = event.summary ? "Compacting" : "Thinking";
        return [];
      case "model.replied": {
        this.#activity = "Working";
        const isStreamed = this.#streams && depth === 0;
        if (isStreamed && !this.#hasStreamed) this.#stream(event.text);
        if (isStreamed) this.#endText();
        const isAside = !isStreamed && event.calls.length > 0 && event.text.trim() !== "";
        return [isAside && paragraph(event.text.trim(), indentOf(depth), dim)];
      }
      case "model.failed":
        this.#endText();
        return event.retryAt !== undefined || event.isPassedOver || event.isOverflow
          ? modelFailureLines(event, depth)
          : [];
      case "history.compacted":
        return [paragraph(compactionText(event), `${indentOf(depth)}${dim("·")} `)];
      case "warning.raised":
        this.#warned.add(event.message);
        return [paragraph(event.message, `${MARKS.warning} `)];
      case "call.recorded":
        return event.fact.type === "egress" && !event.fact.allowed ? factLines(event.fact, indentOf(depth)) : [];
      case "run.started":
      case "run.rested":
        return this.#followChild(event, depth);
      case "signal.received":
      case "rollback.planned":
        return [
          paragraph(
            noticeOf(event) ?? "",
            `${indentOf(depth)}${event.type === "signal.received" ? dim("·") : `  ${MARKS.undo}`} `,
          ),
        ];
      case "call.started":
      case "call.failed":
      case "call.finished":
        return this.#followCall(event);
      default:
        return [];
    }
  }

  #followChild(event: Extract<JournalEvent, { type: "run.started" | "run.rested" }>, depth: number): Line[] {
    const child = this.#ledger.labelled.get(event.run);
    if (!child) return [];
    const line = (mark: string, tail?: string) =>
      row(`${indentOf(depth)}${mark} `, escapeLine(`${tagOf(child.label)}agent ${child.agent}`), "", tail);
    if (event.type === "run.started") return [line(MARKS.opened)];
    return [
      line(event.status === "done" ? MARKS.ok : MARKS.failed, formatDuration(event.at - child.startedAt)),
      event.reason !== undefined && remark(event.reason, depth),
    ];
  }

  #followCall(event: Extract<JournalEvent, { type: "call.started" | "call.failed" | "call.finished" }>): Line[] {
    const call = this.#ledger.calls.get(event.call);
    if (!call) return [];
    this.#activity = "Working";
    this.#running.delete(call);
    if (event.type === "call.failed") return retryLines(call, event);
    if (event.type === "call.finished")
      return planLines(call.tool, event.outcome, indentOf(call.depth)) ?? finishedLines(call, event);
    // A composite heads the calls that it makes.
    if (!event.attempt) return [callRow(call, MARKS.opened)];
    this.#running.set(call, "");
    return [];
  }

  #stream(text: string): void {
    const piece = this.#hasStreamed ? text : text.replace(/^\s*\n/, "");
    if (!this.#streams || piece === "") return;
    this.#hasStreamed = true;
    this.#live.stream(this.#wrapper.push(this.#escaper.push(piece)));
  }

  #endText(): void {
    this.#hasStreamed = false;
    this.#live.stream(this.#wrapper.push(this.#escaper.end()) + this.#wrapper.end());
    this.#live.endLine();
  }

  #liveRows(spinner: string): Line[] {
    const since = (time = Date.now()) => `${Math.floor((Date.now() - time) / 1000)}s`;
    const { usage, model = "" } = this.#ledger;
    const facts = joinFacts(formatCost(usage), since(this.#startedAt), escapeLine(model));
    const calls = [...this.#running].map(([call, said]) =>
      callRow(call, spinner, joinFacts(said, since(call.startedAt))),
    );
    return [...calls, row(calls.length > 0 ? "  " : `${spinner} `, this.#activity, facts)];
  }
}
