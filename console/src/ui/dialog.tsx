import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";

interface Props {
  title: string;
  onClose: () => void;
  isWide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser traps the focus, and gives it back. */
export function Dialog({ title, onClose, isWide, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    (dialog?.querySelector<HTMLElement>("textarea, input") ?? dialog)?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className={isWide ? "wide" : undefined} aria-labelledby={id} onCancel={onClose}>
      <header className="spread">
        <h2 id={id}>{title}</h2>
        <button type="button" className="button quiet icon" aria-label="Close" onClick={onClose}>
          <X aria-hidden />
        </button>
      </header>
      <div className="stack">{children}</div>
    </dialog>
  );
}
