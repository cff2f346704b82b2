import type { ReactNode } from "react";
import { Problem } from "./states.tsx";

interface Props {
  onSubmit: () => void;
  className?: string;
  children: ReactNode;
}

/** Ctrl+Enter, or Cmd+Enter, submits it from any field. */
export function Form({ onSubmit, className = "stack", children }: Props) {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        if (!event.currentTarget.querySelector("[type=submit]:disabled")) onSubmit();
      }}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
        event.preventDefault();
        if (!event.repeat) event.currentTarget.requestSubmit();
      }}
    >
      {children}
    </form>
  );
}

interface SubmitProps {
  label: string;
  action: { isPending: boolean; error: Error | null };
  onBack: () => void;
  tone?: "primary" | "danger";
  isBlocked?: boolean;
}

/** The end of a form: what went wrong, a way back, and the button that does it. */
export function Submit({ label, action, onBack, tone = "primary", isBlocked = false }: SubmitProps) {
  return (
    <>
      <Problem error={action.error} />
      <div className="buttons">
        <button type="button" className="button" onClick={onBack}>
          Back
        </button>
        <button type="submit" className={`button ${tone}`} disabled={action.isPending || isBlocked}>
          {label}
        </button>
      </div>
    </>
  );
}
