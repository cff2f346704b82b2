import { Check, TriangleAlert } from "lucide-react";
import { Cell } from "../cell.ts";
import { Sentence } from "./text.tsx";

const SHOWN_MS = 5000;

const current = new Cell<{ text: string; runId?: string; caveat?: string } | undefined>(undefined);

/**
 * Says that something was done. What went wrong is never a toast: it stays beside its button.
 * One with a `caveat` stays until it is dismissed or replaced.
 */
export function toast(text: string, runId?: string, caveat?: string): void {
  const shown = { text, runId, caveat };
  current.set(shown);
  if (caveat === undefined) setTimeout(() => current.get() === shown && current.set(undefined), SHOWN_MS);
}

export function Toasts() {
  const shown = current.use();
  return (
    <div className="toasts" role="status">
      {shown && (
        <p>
          {shown.caveat ? <TriangleAlert aria-hidden /> : <Check aria-hidden />}
          <span className="clip">{shown.text}</span>
          {shown.runId && <a href={`#/runs/${shown.runId}`}>Open the run</a>}
        </p>
      )}
      {shown?.caveat && (
        <p className="caveat">
          <span>
            <Sentence text={shown.caveat} />
          </span>
          <button type="button" onClick={() => current.set(undefined)}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}
