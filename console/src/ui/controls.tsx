import { Search } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { useKeys } from "./keys.ts";

const TYPING_MS = 200;

interface Choice {
  label: string;
  value: string;
  /** Words, by value. Give entries where values look like numbers, whose order an object would not keep. */
  options: Record<string, string> | [value: string, words: string][];
  onChange: (value: string) => void;
}

const entriesOf = (options: Choice["options"]) => (Array.isArray(options) ? options : Object.entries(options));

export function Segments({ label, value, options, onChange, className = "segments" }: Choice & { className?: string }) {
  return (
    <div className={className} role="group" aria-label={label}>
      {entriesOf(options).map(([option, words]) => (
        <button
          key={option}
          type="button"
          value={option}
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {words}
        </button>
      ))}
    </div>
  );
}

export function Select({ label, value, options, onChange }: Choice) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {entriesOf(options).map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  );
}

/** It reports once the typing pauses. `/` moves the focus to it. */
export function SearchBox({ label, value, onChange }: Omit<Choice, "options">) {
  const [draft, setDraft] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const report = useEffectEvent((text: string) => {
    onChange(text);
    setDraft(undefined);
  });
  useEffect(() => {
    const timer = draft === undefined ? undefined : setTimeout(() => report(draft), TYPING_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  useKeys({ "/": () => input.current?.focus() });
  return (
    <label className="search">
      <Search aria-hidden />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
      />
    </label>
  );
}

export function More({
  query,
}: {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage(): Promise<unknown> };
}) {
  if (!query.hasNextPage) return null;
  return (
    <button
      type="button"
      className="button more"
      disabled={query.isFetchingNextPage}
      onClick={() => void query.fetchNextPage()}
    >
      Show more
    </button>
  );
}
