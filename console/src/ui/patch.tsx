import { useMemo, useState } from "react";
import { isPatch, type PatchLine, patchLines, withFileNames } from "./patch-lines.ts";
import { Exact } from "./text.tsx";

const LINES_AT_ONCE = 1000;
const SIGNS: Partial<Record<PatchLine["kind"], string>> = { added: "+", removed: "−" };

export function Patch({ text }: { text: string }) {
  const lines = useMemo(() => withFileNames(patchLines(text)), [text]);
  const [count, setCount] = useState(LINES_AT_ONCE);
  return (
    <div className="patch">
      {lines.slice(0, count).map(({ kind, text: line, before, after }, index) => (
        <div key={index} className={kind}>
          <span aria-hidden>{before}</span>
          <span aria-hidden>{after}</span>
          <span>{SIGNS[kind]}</span>
          <span>
            <Exact text={line} />
          </span>
        </div>
      ))}
      {lines.length > count && (
        <button type="button" className="button more" onClick={() => setCount(count * 3)}>
          Show more: {(lines.length - count).toLocaleString()} lines are not shown yet
        </button>
      )}
    </div>
  );
}

/** What a tool says that a call would do. */
export function Preview({ text }: { text: string }) {
  if (isPatch(text)) return <Patch text={text} />;
  return (
    <pre className="block">
      <Exact text={text} />
    </pre>
  );
}
