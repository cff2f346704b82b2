import type { ReactNode } from "react";
import type { Outcome } from "../../../src/core/journal/events.ts";
import { shorten } from "../../../src/core/text.ts";
import { formatDuration } from "../../../src/display/duration.ts";
import { escapeLine, showJson } from "../../../src/display/escape.ts";
import { summaryIn } from "../../../src/display/plan.ts";
import { glance } from "../ui/glance.ts";
import { Badge } from "../ui/marks.tsx";
import { dollars } from "../ui/numbers.ts";
import { Preview } from "../ui/patch.tsx";
import { Picture } from "../ui/picture.tsx";
import { Output, Sentence } from "../ui/text.tsx";
import { notesOf } from "./call-notes.ts";
import type { Note } from "./notes.ts";
import { StateIcon, stateOf } from "./state.tsx";
import type { CallEntry } from "./timeline.ts";

/** A call that is not opened shows only its first notes, and only the start of each. */
const BRIEF_NOTES = 3;
const BRIEF_LENGTH = 300;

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
