import { ToolError } from "../../core/errors.ts";
import { shorten, suggest } from "../../core/text.ts";

/** Keys that are down together, as Playwright spells them. The last is the one pressed. */
export type Chord = readonly string[];

const MODIFIERS = ["Control", "Shift", "Alt", "Meta"];
const NAMED = [
  ...MODIFIERS,
  ..."Enter Tab Space Backspace Delete Insert Escape Home End PageUp PageDown".split(" "),
  ..."ArrowUp ArrowDown ArrowLeft ArrowRight CapsLock ContextMenu".split(" "),
  ...Array.from({ length: 12 }, (_, index) => `F${index + 1}`),
];
/** Other names, xdotool's among them. */
const ALIASES = `ctrl=Control cmd=Meta command=Meta super=Meta win=Meta option=Alt return=Enter kpenter=Enter
  numpadenter=Enter spacebar=Space esc=Escape del=Delete ins=Insert prior=PageUp next=PageDown pgup=PageUp pgdn=PageDown
  up=ArrowUp down=ArrowDown left=ArrowLeft right=ArrowRight menu=ContextMenu plus=+ minus=- comma=, period=. slash=/
  backslash=\\ semicolon=; apostrophe=' grave=\` bracketleft=[ bracketright=] equal== underscore=_ question=?`;
const KEYS = new Map([
  ...NAMED.map((key) => [key.toLowerCase(), key] as const),
  ...ALIASES.split(/\s+/).map((pair) => [pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)] as const),
]);

export const isModifier = (key: string) => MODIFIERS.includes(key);

/** Reads such as `ctrl+a Delete`. Every spelling of a key gives one name, so none gets past a judgement. */
export function parseChords(written: string): Chord[] {
  const chords = written === " " ? ["Space"] : written.split(/\s+/).filter(Boolean);
  if (chords.length === 0) throw new ToolError("Name a key, such as Enter or Space.", { kind: "input" });
  return chords.map((chord) => {
    const keys = chord.split(/(?<=[^+])\+/).map(keyNamed);
    if (!keys.slice(0, -1).every(isModifier))
      throw new ToolError(`\`${shorten(chord, 60)}\` has two keys that are not modifiers. Put a space between them.`, {
        kind: "input",
      });
    // In `ctrl+A` the capital is only a way of writing.
    const isShortcut = keys.length > 1 && !keys.includes("Shift");
    return keys.map((key) => (isShortcut && key.length === 1 ? key.toLowerCase() : key));
  });
}

export function parseModifiers(written = ""): string[] {
  const keys = written.trim() === "" ? [] : parseChords(written).flat();
  if (keys.every(isModifier)) return keys;
  throw new ToolError("`modifiers` can have only ctrl, shift, alt and meta.", { kind: "input" });
}

function keyNamed(name: string): string {
  if (/^[!-~]$/.test(name)) return name;
  const plain = name.toLowerCase().replace(/^(control|ctrl|shift|alt|meta|super)_?(l|r|left|right)$/, "$1");
  const key = KEYS.get(plain.replace(/[_-]/g, "")) ?? /^(?:key(?=[a-z])|digit(?=\d))(.)$/.exec(plain)?.[1];
  if (key !== undefined) return key;
  const advice = suggest(name, NAMED) || " For text, use browser_type.";
  throw new ToolError(`There is no key \`${shorten(name, 60)}\`.${advice}`, { kind: "input" });
}
