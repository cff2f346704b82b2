import { Ban, Check, CircleDashed, Hand, LoaderCircle, type LucideIcon, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Outcome } from "../../../src/core/journal/events.ts";
import { undelimit } from "../../../src/core/labels.ts";
import { shorten } from "../../../src/core/text.ts";
import { formatDuration } from "../../../src/display/duration.ts";
import { escapeLine, showJson } from "../../../src/display/escape.ts";
import { problemsIn, summaryIn } from "../../../src/display/plan.ts";
import { Badge, type Tone } from "../ui/marks.tsx";
import { dollars } from "../ui/numbers.ts";
import { Preview } from "../ui/patch.tsx";
import { Picture } from "../ui/picture.tsx";
import { Output, Sentence } from "../ui/text.tsx";
import { glance } from "../ui/value.tsx";
import { because, by, type Note } from "./notes.ts";
import type { CallEntry, WaitRecord } from "./timeline.ts";

/** A call that is not opened shows only its first notes, and only the start of each. */
const BRIEF_NOTES = 3;
const BRIEF_LENGTH = 300;

export type State = [icon: LucideIcon, tone: Tone, name: string];

const OUTCOMES: Record<Outcome["status"], State> = {
  ok: [Check, "good", "Succeeded"],
  error: [X, "bad", "Failed"],
  denied: [Ban, "bad", "Denied"],
  cancelled: [Ban, "plain", "Cancelled"],
  unknown: [TriangleAlert, "warn", "Unknown"],
};

export function stateOf({ outcome, happened, waits, startedFrom }: CallEntry, isLive: boolean): State {
  if (outcome?.status === "unknown" && happened !== undefined)
    return happened ? [Check, "good", "Happened"] : [X, "plain", "Did not happen"];
  if (outcome) return OUTCOMES[outcome.status];
  if (waits.some(({ isOpen }) => isOpen)) return [Hand, "warn", "Waiting"];
  return isLive && startedFrom !== undefined ? [LoaderCircle, "info", "Running"] : [CircleDashed, "plain", "Pending"];
}

export function StateIcon({ state: [Icon, tone, name], isNamed = true }: { state: State; isNamed?: boolean }) {
  return (
    <Icon
      className={Icon === LoaderCircle ? `spin ${tone}` : tone}
      aria-label={isNamed ? name : undefined}
      aria-hidden={!isNamed}
    />
  );
}

export function Label({ text }: { text: string | undefined }) {
  return (
    text !== undefined && (
      <span className="badge info">
        <span className="clip label">{escapeLine(text)}</span>
      </span>
    )
  );
}

export function Notes({ notes }: { notes: Note[] }) {
  return notes.map(({ tone, text }, index) => (
    <p key={index} className={`remark ${tone}`}>
      <Sentence text={text} />
    </p>
  ));
}

function waitNote({ request, answer, at }: WaitRecord): Note[] {
  if (request.kind === "timer") return [];
  const asked =
    request.kind === "question"
      ? `Asked: ${request.question}`
      : request.kind === "approval"
        ? request.reason
        : "It waits for its client to repeat it.";
  if (!answer) return [{ tone: "warn", text: asked }];
  const { value } = answer;
  const who = `${by(answer.by)} after ${formatDuration(answer.at - at)}`;
  if (value.decision === "denied") return [{ tone: "plain", text: `Denied${who}${because(value.reason)}` }];
  if (value.decision === "approved") {
    const how =
      value.input !== undefined && "input" in request
        ? `, with changes. It had asked for ${glance(request.input)}`
        : "";
    return [{ tone: "plain", text: `Approved${value.standing ? " from now on" : ""}${who}${how}` }];
  }
  return request.kind === "question"
    ? [
        { tone: "plain", text: asked },
        { tone: "plain", text: `Answered${who}: ${glance(value.value)}` },
      ]
    : [];
}

function notesOf({ tool, waits, notes, outcome, progress }: CallEntry): Note[] {
  const all = [...waits.flatMap(waitNote), ...notes];
  const wasDeniedByPerson = waits.at(-1)?.answer?.value.decision === "denied";
  if (outcome?.status === "ok")
    all.push(...problemsIn(tool, outcome.output).map((text): Note => ({ tone: "warn", text })));
  if (!outcome && progress) all.push({ tone: "plain", text: progress });
  if (outcome?.status === "ok") all.push(...(outcome.warnings ?? []).map((text): Note => ({ tone: "warn", text })));
  else if (outcome && !wasDeniedByPerson)
    all.unshift({
      tone: outcome.status === "error" ? "bad" : "plain",
      text: shorten(undelimit(outcome.message), 4000),
    });
  return all;
}

interface Props {
  call: CallEntry;
  isLive: boolean;
  isOpen: boolean;
  onToggle: () => void;
  fold: ReactNode;
}

export function Call({ call, isLive, isOpen, onToggle, fold }: Props) {
  const { tool, input, outcome, startedFrom, to, usd, waits } = call;
  const output = outcome?.status === "ok" ? outcome.output : undefined;
  const notes = notesOf(call);
  const brief = notes.slice(0, BRIEF_NOTES).map((note) => ({ ...note, text: shorten(note.text, BRIEF_LENGTH) }));
  const approval = waits.map(({ request }) => request).findLast((request) => request.kind === "approval");
  const figures = [
    usd && dollars(usd),
    startedFrom !== undefined && to !== undefined && formatDuration(to - startedFrom),
  ];
  return (
    <>
      <div className="line">
        <button type="button" className="line grow" aria-expanded={isOpen} onClick={onToggle}>
          <StateIcon state={stateOf(call, isLive)} />
          {call.isReversal && <Badge>Undo</Badge>}
          <Label text={call.label} />
          <strong className="mono clip">{escapeLine(tool)}</strong>
          <span className="muted clip grow">{summaryIn(tool, input) ?? summaryIn(tool, output) ?? glance(input)}</span>
          <span className="muted small figures">{figures.filter(Boolean).join(" · ")}</span>
        </button>
        {fold}
      </div>
      <div className="inset">
        <Notes notes={isOpen ? notes : brief} />
        {call.screenshot && <Picture image={call.screenshot} label="The screen just before it acted" />}
        {approval?.screenshot && <Picture image={approval.screenshot} label="The screen when it asked" />}
        {outcome?.status === "ok" &&
          outcome.images?.map((image, index) => <Picture key={index} image={image} label={`An image from ${tool}`} />)}
        {isOpen && (
          <div className="opened">
            <h2>Arguments</h2>
            <Output text={showJson(input, 2)} />
            {approval?.preview !== undefined && <Preview text={approval.preview} />}
            {outcome?.status === "ok" && (
              <>
                <h2>Result</h2>
                <Output text={resultOf(outcome)} />
              </>
            )}
            <small className="muted">
              <span className="mono">{call.key}</span> · {new Date(call.at).toLocaleString()}
            </small>
          </div>
        )}
      </div>
    </>
  );
}

function resultOf({ text, output }: Extract<Outcome, { status: "ok" }>): string {
  return text ?? (typeof output === "string" ? output : showJson(output, 2));
}
