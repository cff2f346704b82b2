import { useState } from "react";
import { sliceText } from "../../../src/core/text.ts";
import { escapeText, splitHidden } from "../../../src/display/escape.ts";

/** More marks than this would only slow the page. The rest are still spelt out. */
const MAX_MARKS = 500;
const FOLDED_LENGTH = 4000;

/** Every character of a text. Those that cannot be seen, or that reorder a line, are spelt out and marked. */
export function Exact({ text }: { text: string }) {
  const parts = splitHidden(text);
  return (
    <>
      {parts.slice(0, 2 * MAX_MARKS).map((part, index) =>
        index % 2 === 0 ? (
          part
        ) : (
          <mark key={index} title="A character that cannot be seen">
            {part}
          </mark>
        ),
      )}
      {parts.slice(2 * MAX_MARKS).join("")}
    </>
  );
}

/** One of the runtime's own sentences, in which names are set in backticks. */
export function Sentence({ text }: { text: string }) {
  const parts = escapeText(text).split(/`([^`\n]{1,400})`/);
  return <>{parts.map((part, index) => (index % 2 === 0 ? part : <code key={index}>{part}</code>))}</>;
}

/** A block of output, of which only the start is shown until more is asked for. */
export function Output({ text }: { text: string }) {
  const [length, setLength] = useState(FOLDED_LENGTH);
  return (
    <>
      <pre className="block">{escapeText(sliceText(text, 0, length))}</pre>
      {text.length > length && (
        <button type="button" className="link" onClick={() => setLength(length * 10)}>
          Show more of its {text.length.toLocaleString()} characters
        </button>
      )}
    </>
  );
}
