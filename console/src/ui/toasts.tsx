import { Check } from "lucide-react";
import { Cell } from "../cell.ts";

const SHOWN_MS = 5000;

const current = new Cell<{ text: string; runId?: string } | undefined>(undefined);

/** Says that something was done. What went wrong is never a toast: it stays beside its button. */
export function toast(text: string, runId?: string): void {
  const shown = { text, runId };
  current.set(shown);
  setTimeout(() => current.get() === shown && current.set(undefined), SHOWN_MS);
}

export function Toasts() {
  const shown = current.use();
  return (
    <div className="toasts" role="status">
      {shown && (
        <p>
          <Check aria-hidden />
          <span className="clip">{shown.text}</span>
          {shown.runId && <a href={`#/runs/${shown.runId}`}>Open the run</a>}
        </p>
      )}
    </div>
  );
}
