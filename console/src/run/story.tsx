import { Bot, ChevronRight, Paperclip, Sparkles, User, Zap } from "lucide-react";
import { useMemo } from "react";
import { formatDuration } from "../../../src/display/duration.ts";
import { escapeLine } from "../../../src/display/escape.ts";
import { Markdown } from "../ui/markdown.tsx";
import { Badge } from "../ui/marks.tsx";
import { Picture } from "../ui/picture.tsx";
import { Loading } from "../ui/states.tsx";
import { Output } from "../ui/text.tsx";
import { Call, Label, Notes } from "./call.tsx";
import { indentJson } from "./outside-data.ts";
import { Fold, indentOf, Rows, useToggles, type ViewProps } from "./rows.tsx";
import { stepFacts, stepName } from "./steps.ts";
import type { Entry, StepEntry } from "./timeline.ts";

/** The run as it happened: what was said, and each call with what is inside it. */
export function Story({ timeline, version, isLive }: ViewProps) {
  const [folded, toggleFold] = useToggles();
  const [opened, toggleOpen] = useToggles();
  const rows = useMemo(() => (version > 0 ? timeline.rows(folded) : undefined), [timeline, version, folded]);
  if (!rows) return <Loading />;
  return (
    <Rows label="Timeline" rows={rows} rowPx={40} followsEnd>
      {(row) => {
        const { entry } = row;
        const fold = <Fold row={row} folded={folded} toggle={toggleFold} />;
        return (
          <div className={`entry ${entry.kind}`} style={indentOf(row)}>
            {entry.kind === "call" && (
              <Call
                call={entry}
                isLive={isLive}
                isOpen={opened.has(entry.key)}
                onToggle={() => toggleOpen(entry.key)}
                fold={fold}
              />
            )}
            {entry.kind === "step" && <Step step={entry} isLive={isLive} />}
            {entry.kind === "message" && (
              <Message
                message={entry}
                isBrief={row.depth > 0}
                isOpen={opened.has(entry.key)}
                onToggle={() => toggleOpen(entry.key)}
              />
            )}
            {entry.kind === "note" && <Notes notes={[entry.note]} />}
            {entry.kind === "child" && (
              <div className="line">
                <Bot aria-hidden />
                <Label text={entry.label} />
                <strong>{entry.agent}</strong>
                <span className="muted grow">child run</span>
                {fold}
              </div>
            )}
          </div>
        );
      }}
    </Rows>
  );
}

interface MessageProps {
  message: Extract<Entry, { kind: "message" }>;
  isBrief: boolean;
  /** Whether its outside data is shown. */
  isOpen: boolean;
  onToggle: () => void;
}

function Message({ message, isBrief, isOpen, onToggle }: MessageProps) {
  const { text, outside, images = [], files = [], at } = message;
  const isEvent = !isBrief && outside?.sources.some((source) => source.startsWith("trigger:"));
  return (
    <div className="bubble">
      <div className="line muted small">
        {isEvent ? <Zap aria-hidden /> : <User aria-hidden />}
        <span className="grow">{isBrief ? "Brief" : isEvent ? "Event" : "Message"}</span>
        <time dateTime={new Date(at).toISOString()}>
          {new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}
        </time>
      </div>
      {text !== "" && <Output text={text} />}
      {outside && (
        <div className="outside">
          <button type="button" className="disclose" aria-expanded={isOpen} onClick={onToggle}>
            <ChevronRight aria-hidden />
            <Badge tone="warn">Outside data</Badge>
            <span className="clip">from {escapeLine(outside.sources.join(", "))}</span>
          </button>
          {isOpen && <Output text={indentJson(outside.text)} />}
        </div>
      )}
      {images.map((image, index) => (
        <Picture key={index} image={image} label="An attached image" />
      ))}
      {files.map(({ name }, index) => (
        <span key={index} className="chip">
          <Paperclip aria-hidden />
          {name}
        </span>
      ))}
    </div>
  );
}

function Step({ step, isLive }: { step: StepEntry; isLive: boolean }) {
  const { from, to, text, reasoning, notes } = step;
  const isWriting = to === undefined && isLive;
  const facts =
    to === undefined ? [isLive ? "writing…" : "interrupted"] : [...stepFacts(step), formatDuration(to - from)];
  return (
    <>
      <div className="line muted small">
        <Sparkles aria-hidden className={isWriting ? "pulse" : undefined} />
        <span className="clip grow">{[stepName(step), step.model].filter(Boolean).join(" · ")}</span>
        <span className="figures">{facts.join(" · ")}</span>
      </div>
      <div className="inset">
        {isWriting && text === "" && reasoning !== "" && <p className="muted clip">{reasoning.slice(-160)}</p>}
        {text.trim() !== "" && <Markdown text={text} />}
        <Notes notes={notes} />
      </div>
    </>
  );
}
