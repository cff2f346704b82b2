import type { Answer, JournalEvent } from "../../core/journal/events.ts";
import { outcomeText } from "../../core/journal/history.ts";
import { NO_TOKENS } from "../../core/model.ts";
import { plural, shorten } from "../../core/text.ts";
import { formatDuration } from "../../display/duration.ts";
import { escapeLine, showJson } from "../../display/escape.ts";
import { noticeOf } from "../../display/notices.ts";
import { editableIn, summaryIn } from "../../display/plan.ts";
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
import { formatCost, formatTime, joinFacts, previewJson, previewText } from "./format.ts";
import { paragraph, row } from "./layout.ts";
import { type CallEntry, Ledger } from "./ledger.ts";
import type { Line } from "./output.ts";
import { planLines } from "./plan.ts";
import { bold, cyan, dim, MARKS } from "./style.ts";

const MESSAGE_LENGTH = 2000;
/** A narrower terminal has no room for the time of each event. */
const MIN_COLUMNS_FOR_TIMES = 60;
const MARGIN = " ".repeat("00:00:00  ".length);

const RESTS = { done: "is done", waiting: "waits", stopped: "stopped", failed: "failed" };

type EventOf<Prefix extends string> = Extract<JournalEvent, { type: `${Prefix}.${string}` }>;

/** A tree's journal, for people: what was said, called and decided, in the order that it happened. */
export function timeline(events: readonly JournalEvent[]): Line[] {
  const narrator = new Narrator();
  let lastDay = "";
  return events.flatMap((event) => {
    const lines = narrator.tell(event).filter((line) => line !== false && line !== undefined);
    if (lines.length === 0) return [];
    const [day = "", time = ""] = formatTime(event.at).split(" ");
    const heading = day !== lastDay && dim(day);
    lastDay = day;
    const entry = (columns: number) => {
      const fit = (room: number) => lines.map((line) => (typeof line === "string" ? line : line(room))).join("\n");
      if (columns < MIN_COLUMNS_FOR_TIMES) return fit(columns);
      return `${dim(time)}  ${fit(columns - MARGIN.length).replaceAll("\n", `\n${MARGIN}`)}`;
    };
    return [heading, entry];
  });
}

const by = (name: string | undefined) => (name ? ` by ${name}` : "");
const because = (reason: string | undefined) => (reason ? `: ${reason}` : "");

class Narrator {
  readonly #ledger = new Ledger();
  /** The latest request of each run. */
  readonly #requests = new Map<string, { number: number; at: number }>();
  readonly #forCaller = new Set<string>();
  readonly #opened = new Map<string, number>();
  #requestCount = 0;

  tell(event: JournalEvent): Line[] {
    this.#ledger.add(event);
    const depth = this.#ledger.depthOf(event.run);
    const note = (text: string, mark = dim("·")) => [paragraph(text, `${indentOf(depth)}${mark} `)];
    switch (event.type) {
      case "run.started":
        return note(
          `${tagOf(event.label)}Started agent ${event.agent}${event.principal ? ` for ${event.principal.id}` : ""}`,
        );
      case "run.configured":
        return event.model || event.tools
          ? note(joinFacts(event.model?.id, event.tools && plural(event.tools.length, "tool")))
          : [];
      case "run.rested":
        return note(
          `${tagOf(this.#ledger.labelled.get(event.run)?.label)}The run ${RESTS[event.status]}${because(event.reason)}`,
        );
      case "message.received":
        return [paragraph(shorten(event.text, MESSAGE_LENGTH), `${indentOf(depth)}${cyan("›")} `, bold)];
      case "warning.raised":
        return note(event.message, MARKS.warning);
      case "resume.requested":
        return note(`Resumed${previewJson(event.limits ?? {}) && ` with the limits ${showJson(event.limits)}`}`);
      case "cancel.requested":
        return note(`Cancelled${by(event.by)}${because(event.reason)}`, MARKS.stopped);
      case "undo.requested":
        return note(`Undo of ${plural(event.reversals.length, "effect")} requested${by(event.by)}`);
      case "signal.received":
        return note(noticeOf(event) ?? "");
      case "rollback.planned":
      case "rollback.finished":
        return note(noticeOf(event) ?? "", `  ${MARKS.undo}`);
      case "history.compacted":
        return note(compactionText(event));
      case "model.requested":
      case "model.replied":
      case "model.settled":
      case "model.failed":
        return this.#step(event, depth);
      case "wait.opened":
      case "wait.answered":
        return this.#wait(event, depth);
      case "call.started":
      case "call.scored":
      case "call.granted":
      case "call.recorded":
      case "call.failed":
      case "call.finished":
      case "call.settled": {
        const call = this.#ledger.calls.get(event.call);
        return call ? callLines(call, event) : [];
      }
      default:
        return [];
    }
  }

  #step(event: EventOf<"model">, depth: number): Line[] {
    if (event.type === "model.failed") return modelFailureLines(event, depth);
    if (event.type === "model.requested") {
      this.#requests.set(event.run, { number: ++this.#requestCount, at: event.at });
      return [];
    }
    const { number = 0, at = event.at } = this.#requests.get(event.run) ?? {};
    const cost = formatCost({ ...NO_TOKENS, ...event.usage, usd: event.usd ?? null });
    const { cacheReadTokens: cached = 0 } = event.usage ?? {};
    const facts = joinFacts(cost, cached > 0 && `${plural(cached, "token")} cached`, formatDuration(event.at - at));
    const byProvider = (event.providerCalls ?? []).map(({ tool, input }) =>
      row(`${indentOf(depth)}  ${dim("·")} `, escapeLine(tool), previewJson(input), "by the provider"),
    );
    if (event.type === "model.settled") {
      const { draft } = event;
      return [
        row(`${indentOf(depth)}${dim("○")} `, `${draft ? "Draft" : "Summary"} ${number}`, facts),
        ...byProvider,
        draft && remark(draft.text, depth),
        draft?.reason !== undefined && remark(`Passed over: ${draft.reason}`, depth),
      ];
    }
    const { finish, agreement, model } = event;
    const votes = agreement && `${agreement.agreed} of ${agreement.asked} agree`;
    const text = event.text.trim();
    const title = model === undefined ? `Reply ${number}` : `Reply of ${escapeLine(model)}`;
    return [
      row(`${indentOf(depth)}${cyan("●")} `, title, joinFacts(!model && facts, votes, finish !== "stop" && finish)),
      ...byProvider,
      text !== "" && paragraph(text, `${indentOf(depth)}  `),
    ];
  }

  #wait(event: Extract<JournalEvent, { type: "wait.opened" | "wait.answered" }>, runDepth: number): Line[] {
    const call = this.#ledger.waitCalls.get(event.wait);
    const depth = call?.depth ?? runDepth;
    if (event.type === "wait.answered") {
      const after = formatDuration(event.at - (this.#opened.get(event.wait) ?? event.at));
      if (this.#forCaller.has(event.wait) && event.answer.decision === "answered")
        return [paragraph(`Its client was there after ${after}`, `${indentOf(depth)}${dim("·")} `)];
      const text = `${call?.tool ?? event.wait} ${event.answer.decision}${by(event.by)} after ${after}`;
      return [paragraph(text + detailOf(event.answer, call?.tool), `${indentOf(depth)}${dim("·")} `)];
    }
    this.#opened.set(event.wait, event.at);
    const { request } = event;
    if (request.kind === "caller") this.#forCaller.add(event.wait);
    const lead = `${indentOf(depth)}${MARKS.waiting} `;
    if (request.kind === "question") return [paragraph(request.question, lead)];
    if (request.kind === "caller") return [paragraph(`${request.tool} waits for its client to repeat it`, lead)];
    if (request.kind === "timer") return [paragraph(`Paused until ${formatTime(request.until)}`, lead)];
    const detail = summaryIn(request.tool, request.input) ?? previewJson(request.input);
    return [row(lead, escapeLine(tagOf(call?.label) + request.tool), detail, "asks"), remark(request.reason, depth)];
  }
}

function detailOf(answer: Answer, tool = ""): string {
  if (answer.decision === "denied") return because(answer.reason);
  if (answer.decision === "answered") return `: ${showJson(answer.value)}`;
  const edit = answer.input === undefined ? "" : `, edited to ${showJson(editableIn(tool, answer.input))}`;
  return edit + (answer.clears ? `, clearing ${answer.clears} for the run` : "");
}

function callLines(
  call: CallEntry,
  event: Exclude<
    EventOf<"call">,
    { type: `call.${"proposed" | "returned" | "extended" | "paused" | "scoring" | "inspected" | "fingerprinted"}` }
  >,
): Line[] {
  switch (event.type) {
    case "call.started":
      return [!event.attempt && callRow(call, MARKS.opened)];
    case "call.scored":
    case "call.granted": {
      const reason = event.type === "call.scored" ? event.score.reason : event.reason;
      return [paragraph(`${call.tool}: ${reason}`, `${indentOf(call.depth)}${dim("·")} `)];
    }
    case "call.recorded":
      return factLines(event.fact, `${indentOf(call.depth)}  `);
    case "call.failed":
      return retryLines(call, event);
    case "call.settled": {
      const text = `${call.tool} settled${by(event.by)}: it ${event.happened ? "happened" : "did not happen"}`;
      return [paragraph(text, `${indentOf(call.depth)}${dim("·")} `)];
    }
    case "call.finished": {
      const ofPlan = planLines(call.tool, event.outcome, indentOf(call.depth));
      if (ofPlan) return ofPlan;
      // `undo --to` takes the id.
      const result = row(`${indentOf(call.depth)}  `, "→", previewText(outcomeText(event.outcome)));
      const id = `${indentOf(call.depth)}  ${dim(event.call)}`;
      return [...finishedLines(call, event), event.outcome.status === "ok" && result, id];
    }
  }
}
