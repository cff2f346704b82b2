import { useEffect, useEffectEvent } from "react";
import { storedCell } from "../cell.ts";

/** Speech input and some screen readers send plain letters, so shortcuts can be turned off. */
export const areKeysOff = storedCell("shortcuts");

const CHORD_MS = 1500;

let leaderAt = -Infinity;
let pressed: string | undefined;

// It runs before every other listener, so all of them agree on what was pressed.
addEventListener(
  "keydown",
  ({ key, target, repeat, ctrlKey, metaKey, altKey, timeStamp }) => {
    const isTyping = target instanceof Element && target.matches("input, textarea, select");
    const isPlain = !ctrlKey && !metaKey && !altKey && !repeat;
    pressed = undefined;
    if (key === "Escape") pressed = key;
    else if (isPlain && !isTyping && !areKeysOff.get()) pressed = timeStamp - leaderAt < CHORD_MS ? `g ${key}` : key;
    leaderAt = pressed === "g" ? timeStamp : -Infinity;
  },
  { capture: true },
);

/** Binds keys such as `a`, `Escape` or `g i` while a component is shown. An open dialog takes them from the page behind it. */
export function useKeys(bindings: Record<string, (() => void) | false | undefined>, { isInDialog = false } = {}): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = pressed !== undefined && Object.hasOwn(bindings, pressed) && bindings[pressed];
    if (!action || event.defaultPrevented || (!isInDialog && document.querySelector("dialog[open]"))) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
