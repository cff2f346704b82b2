import { ToolError } from "../../core/errors.ts";
import { shorten, suggest } from "../../core/text.ts";

/** X's number for a key or a character. Only these reach the sandbox, never what a model wrote. */
export type Keysym = number;
/** Pressed from left to right, and released the other way. */
export type Chord = readonly Keysym[];

export const KEY = {
  space: 0x20,
  backspace: 0xff08,
  tab: 0xff09,
  enter: 0xff0d,
  escape: 0xff1b,
  home: 0xff50,
  left: 0xff51,
  up: 0xff52,
  right: 0xff53,
  down: 0xff54,
  pageup: 0xff55,
  pagedown: 0xff56,
  end: 0xff57,
  shift: 0xffe1,
  shiftright: 0xffe2,
  ctrl: 0xffe3,
  ctrlright: 0xffe4,
  alt: 0xffe9,
  altright: 0xffea,
  super: 0xffeb,
  superright: 0xffec,
} as const;

const UNICODE = 0x100_0000;
const [F1, KEYPAD_0] = [0xffbe, 0xffb0];
const PUNCTUATION = {
  "!": "exclam",
  '"': "quotedbl",
  "#": "numbersign",
  $: "dollar",
  "%": "percent",
  "&": "ampersand",
  "'": "apostrophe quote",
  "(": "parenleft",
  ")": "parenright",
  "*": "asterisk",
  "+": "plus",
  ",": "comma",
  "-": "minus",
  ".": "period",
  "/": "slash",
  ":": "colon",
  ";": "semicolon",
  "<": "less",
  "=": "equal equals",
  ">": "greater",
  "?": "question",
  "@": "at",
  "[": "bracketleft",
  "\\": "backslash",
  "]": "bracketright",
  "^": "asciicircum",
  _: "underscore",
  "`": "grave backquote",
  "{": "braceleft",
  "|": "bar",
  "}": "braceright",
  "~": "asciitilde",
};
const ALIASES: [names: string, Keysym][] = [
  ["spacebar", KEY.space],
  ["return", KEY.enter],
  ["esc", KEY.escape],
  ["arrowleft leftarrow", KEY.left],
  ["arrowup uparrow", KEY.up],
  ["arrowright rightarrow", KEY.right],
  ["arrowdown downarrow", KEY.down],
  ["prior pgup", KEY.pageup],
  ["next pgdn", KEY.pagedown],
  ["shiftl shiftleft", KEY.shift],
  ["shiftr", KEY.shiftright],
  ["control controll controlleft ctrll ctrlleft controlormeta", KEY.ctrl],
  ["controlr controlright ctrlr", KEY.ctrlright],
  ["altl altleft option", KEY.alt],
  ["altr", KEY.altright],
  ["superl meta metal metaleft cmd command win windows", KEY.super],
  ["superr metar metaright", KEY.superright],
  ["delete del", 0xffff],
  ["insert ins", 0xff63],
  ["menu contextmenu", 0xff67],
  ["print printscreen", 0xff61],
  ["pause", 0xff13],
  ["capslock", 0xffe5],
  ["numlock", 0xff7f],
  ["scrolllock", 0xff14],
  ["kpenter numpadenter", 0xff8d],
  ["kpmultiply numpadmultiply multiply", 0xffaa],
  ["kpadd numpadadd add", 0xffab],
  ["kpsubtract numpadsubtract subtract", 0xffad],
  ["kpdecimal numpaddecimal decimal", 0xffae],
  ["kpdivide numpaddivide divide", 0xffaf],
  ...Object.entries(PUNCTUATION).map(([mark, names]): [string, Keysym] => [names, mark.charCodeAt(0)]),
  ...Array.from({ length: 24 }, (_, index): [string, Keysym] => [`f${index + 1}`, F1 + index]),
  ...Array.from({ length: 10 }, (_, digit): [string, Keysym] => [`kp${digit} numpad${digit}`, KEYPAD_0 + digit]),
];
/** In lower case, with no `_` or `-`. */
const NAMES = new Map<string, Keysym>([
  ...Object.entries(KEY),
  ...ALIASES.flatMap(([names, keysym]) => names.split(" ").map((name) => [name, keysym] as const)),
]);
const SHIFTS = new Set<Keysym>([KEY.shift, KEY.shiftright]);
const MODIFIERS = new Set([...SHIFTS, KEY.ctrl, KEY.ctrlright, KEY.alt, KEY.altright, KEY.super, KEY.superright]);

export const isShift = (key: Keysym) => SHIFTS.has(key);
export const isModifier = (key: Keysym) => MODIFIERS.has(key);
export const isCharacter = (key: Keysym) => key <= 0xff || key >= UNICODE;
/** Whether a US keyboard has it. Any other must first be given a spare key. */
export const isOnKeyboard = (key: Keysym) => (isCharacter(key) ? key < 0x7f : key < F1 + 12 || key >= F1 + 24);

/** Reads such as `ctrl+a Delete`. */
export function parseChords(keys: string): Chord[] {
  if (keys === " ") return [[KEY.space]];
  const chords = keys.replaceAll(/(?<=\w) \+ (?=\S)/g, "+").match(/\S+/g);
  if (!chords) throw refusal("`keys` names no key. Give such as Enter, or ctrl+s.");
  return chords.map((chord) => {
    // A plus is itself a key where a name is due, as in `ctrl++`.
    const names = chord.split(/(?<=[^+])\+/);
    // Providers write a shortcut's letter in either case, and never mean Shift by it.
    return [...new Set(names.map((name) => keyNamed(names.length > 1 ? name.replace(/^[A-Z]$/, lower) : name)))];
  });
}

export function parseModifiers(modifiers = ""): Chord {
  const keys = modifiers.trim() === "" ? [] : parseChords(modifiers).flat();
  if (!keys.every(isModifier)) throw refusal("`modifiers` can hold only ctrl, shift, alt and super.");
  return keys;
}

/** One key for each code point. A line break is Enter. */
export function keysOfText(text: string): Keysym[] {
  return Array.from(text.replaceAll(/\r\n?/g, "\n"), (character) => {
    if (character === "\n") return KEY.enter;
    return character === "\t" ? KEY.tab : keyOfCharacter(character);
  });
}

function keyNamed(name: string): Keysym {
  if (/^.$/su.test(name)) return keyOfCharacter(name);
  const plain = lower(name).replaceAll(/[_-]/g, "");
  const known = NAMES.get(plain);
  if (known !== undefined) return known;
  const [, character] = /^(?:key|digit)([a-z\d])$/.exec(plain) ?? [];
  if (character) return keyOfCharacter(character);
  const hint = suggest(plain, [...NAMES.keys()]);
  throw refusal(`There is no key \`${shorten(name, 40)}\`.${hint} To enter text, type it.`);
}

function keyOfCharacter(character: string): Keysym {
  const point = character.codePointAt(0) ?? 0;
  if (/[\p{Cc}\p{Cs}]/u.test(character))
    throw refusal(`U+${point.toString(16).padStart(4, "0")} cannot be typed. Press a key by its name instead.`);
  return point <= 0xff ? point : UNICODE + point;
}

function lower(text: string): string {
  return text.toLowerCase();
}

function refusal(message: string): ToolError {
  return new ToolError(message, { kind: "input" });
}
