import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import { plural, suggest } from "../../core/text.ts";
import { gravest, isEditable, judgeChange, judgeKeys, judgePress, LOCAL, READ } from "./judge.ts";
import { type Chord, isModifier, parseChords } from "./keys.ts";
import { BLANK, originOf } from "./origins.ts";
import { checkEnabled, click, holding } from "./pointer.ts";
import { sight } from "./sight.ts";
import { boxOf, focusedTarget, hasSpot, labelOf, type Target, targetAt } from "./targets.ts";
import type { Plan, StepOf, Turn } from "./turn.ts";

const KEY_MS = 50;
/** Longer text goes in at once, with no key events. */
const MAX_KEYED_LENGTH = 200;
const FILL_MS = 3000;

const input = (message: string) => new ToolError(message, { kind: "input" });
const withHeld = ({ tab }: Turn, chord: Chord): Chord => [...[...tab.heldKeys].filter(isModifier), ...chord];

function refusePasting(turn: Turn, chords: readonly Chord[]): void {
  const pastes = (chord: Chord) =>
    (/^v$/i.test(chord.at(-1) ?? "") && (chord.includes("Control") || chord.includes("Meta"))) ||
    (chord.at(-1) === "Insert" && chord.includes("Shift"));
  if (!turn.browser.credentials.hasTyped || !chords.some(pastes)) return;
  const message = "Since a credential was typed in this browser, pasting is refused: the clipboard could hold it.";
  throw new ToolError(`${message} Use browser_type.`, { kind: "permission" });
}

/** An edited credential would no longer be recognised, and so not be masked. */
function refuseEditing(target: Target): never {
  const message = `${labelOf(target)} holds a credential, and cannot be edited or copied. Replace it, with \`clear\`.`;
  throw new ToolError(message, { kind: "permission" });
}

export async function planKey(turn: Turn, step: StepOf<"key">): Promise<Plan> {
  const { keys, repeat = 1, holdSeconds = 0, state } = step;
  const { tab } = turn;
  const chords = Array.from({ length: repeat }, () => parseChords(keys)).flat();
  if (chords.length > 1 && (state || holdSeconds > 0)) throw input("Only one chord can be held or released.");
  const pressed = chords.map((chord) => withHeld(turn, chord));
  refusePasting(turn, pressed);
  const target = await focusedTarget(turn);
  if (target.isLocked && !/^(Tab|Enter|Escape|Shift)$/.test(chords[0]?.at(-1) ?? "")) refuseEditing(target);
  // Of the keys, only Space acts as it comes up.
  const judgement = state === "up" && !chords.flat().includes("Space") ? READ : judgeKeys(pressed, target);
  return {
    sighting: sight(turn, target, judgement),
    summary: `Press ${keys} on ${labelOf(target)}`,
    box: async () => (target.isIdentified ? boxOf(target) : undefined),
    takesMs: holdSeconds * 1000 + chords.length * KEY_MS,
    async run(signal) {
      for (const chord of chords) {
        signal.throwIfAborted();
        if (!state) await holding(turn, chord, async () => holdSeconds > 0 && sleep(holdSeconds * 1000, 0, { signal }));
        for (const key of state === "down" ? chord : state === "up" ? chord.toReversed() : []) {
          tab.heldKeys[state === "down" ? "add" : "delete"](key);
          await tab.page.keyboard[state ?? "up"](key);
        }
      }
      const verb = state === "down" ? "Holding" : state === "up" ? "Released" : "Pressed";
      return { said: `${verb} ${keys}${repeat > 1 ? ` ${repeat} times` : ""} on ${labelOf(target)}.` };
    },
  };
}

/** Text goes in as text. Only these are keys, and so can press something. */
type Stroke = { key: "Enter" | "Tab" | "Space" } | { text: string };

function strokesOf(text: string, { kind }: Target): Stroke[] {
  const whole = text.replace(/\r\n?/g, "\n");
  if (kind === "multiline") return [{ text: whole }];
  return whole
    .split(kind === "text" ? /([\n\t])/ : /([\n\t ])/)
    .filter(Boolean)
    .map((part) =>
      part === "\n"
        ? { key: "Enter" }
        : part === "\t"
          ? { key: "Tab" }
          : part === " "
            ? { key: "Space" }
            : { text: part },
    );
}

export async function planType(turn: Turn, step: StepOf<"type">): Promise<Plan> {
  const { text = "", credential, clear, submit } = step;
  const { browser, tab } = turn;
  if ((step.text === undefined) === (credential === undefined) && (credential !== undefined || !(clear || submit)))
    throw input("Give either `text` or `credential`.");
  if ([...tab.heldKeys].some((key) => key !== "Shift"))
    throw new ToolError(`${[...tab.heldKeys].join("+")} is still held down. Release it with browser_key first.`);
  const target = hasSpot(step) ? await targetAt(turn, step) : await focusedTarget(turn);
  const { probe, control } = target;
  const isField = isEditable(target);
  checkEnabled(target);
  if (!isField && (clear || credential !== undefined))
    throw new ToolError(`${labelOf(target)} is not a text field. Give the ref of one.`);
  // Strictly the frame's own address: a frame without one may have been written by anyone.
  const secret = credential && browser.credentials.valueFor(credential, originOf(target.frame.url()) ?? BLANK);
  if (credential !== undefined && (!secret || !(await control.evaluate((each) => each.matches("input,textarea")))))
    throw input("A credential is typed by its name, into an input or a textarea.");
  if (target.isLocked && !clear && !secret && /^[^\t\r\n]/.test(text)) refuseEditing(target);

  const strokes: Stroke[] = [...strokesOf(text, target), ...(submit ? [{ key: "Enter" } as const] : [])];
  const chords = strokes.map((stroke) => ["key" in stroke ? stroke.key : "a"]);
  const isClicked = hasSpot(step) && !isField;
  const judgement = gravest(
    isClicked ? judgePress(target) : READ,
    judgeKeys(chords, isClicked ? undefined : target),
    isField ? judgeChange(target) : LOCAL,
  );
  const what =
    credential === undefined ? plural(Array.from(text).length, "character") : `the credential \`${credential}\``;
  return {
    sighting: sight(turn, target, judgement),
    summary: `Type ${what} into ${labelOf(target)}${submit ? " and press Enter" : ""}`,
    box: async () => (target.isIdentified || target.point ? boxOf(target) : undefined),
    takesMs: Math.min(text.length * KEY_MS, 60_000),
    async run(signal) {
      if (isClicked || target.point) await click(turn, target, signal);
      if (isField) await focus(turn, target);
      if (clear) await empty(target, signal);
      if (secret) {
        browser.credentials.hasTyped = true;
        await probe.evaluate((own, [field, value]) => own.enter(field, value), [control, secret] as const);
      }
      let hasLeft = !isField;
      for (const stroke of strokes) {
        signal.throwIfAborted();
        // A page may move the focus as it is typed into, and Enter was judged for this field.
        if ("key" in stroke && stroke.key === "Enter" && !hasLeft) await focus(turn, target).catch(halfDone);
        await ("key" in stroke ? tab.page.keyboard.press(stroke.key) : enterText(turn, stroke.text, signal));
        hasLeft ||= "key" in stroke;
      }
      return { said: `Typed ${what} into ${labelOf(target)}${submit ? ", and pressed Enter" : ""}.` };
    },
  };
}

function halfDone(): never {
  throw new Error("The text was typed, but the field then lost the focus, so Enter was not pressed.");
}

async function focus(turn: Turn, target: Target): Promise<void> {
  const hasFocus = await target.probe.evaluate((own, field) => own.focus(field), target.control);
  // The page hears from another process that one of its frames has the focus.
  for (let tries = hasFocus ? 20 : 0; tries > 0; tries--) {
    if ((await focusedTarget(turn)).id === target.id) return;
    await sleep(25);
  }
  throw new ToolError(`Nothing was typed: ${labelOf(target)} does not take the focus. Is a dialog in front of it?`);
}

async function empty({ probe, control }: Target, signal: AbortSignal): Promise<void> {
  await probe.evaluate((own, field) => own.unlock(field), control);
  await control.fill("", { signal, timeout: FILL_MS });
}

/** White space is never sent as a key, which would press a button if the page had moved the focus to one. */
async function enterText({ tab: { page } }: Turn, text: string, signal: AbortSignal): Promise<void> {
  if (text.length > MAX_KEYED_LENGTH) return page.keyboard.insertText(text);
  for (const character of text) {
    signal.throwIfAborted();
    await (/\s/.test(character) ? page.keyboard.insertText(character) : page.keyboard.type(character));
  }
}

export async function planFill(turn: Turn, { ref, value }: StepOf<"fill">): Promise<Plan> {
  const target = await targetAt(turn, { ref }, { isAimed: false });
  checkEnabled(target);
  const set = await setterFor(turn, target, value);
  return {
    sighting: sight(turn, target, target.isSubmit ? judgePress(target) : judgeChange(target)),
    summary: `Set ${labelOf(target)}`,
    box: () => boxOf(target),
    async run(signal) {
      await set(signal);
      return { said: `Set ${labelOf(target)}.` };
    },
  };
}

async function setterFor(
  turn: Turn,
  target: Target,
  value: StepOf<"fill">["value"],
): Promise<(signal: AbortSignal) => Promise<unknown>> {
  const { probe, control, kind } = target;
  const label = labelOf(target);
  if (kind === "toggle") {
    if (!/^(true|false)$/.test(String(value))) throw input(`${label} takes true or false.`);
    const wanted = String(value) === "true";
    const isSet = (await control.isChecked()) === wanted;
    if (!isSet && !wanted && target.role === "radio") throw input("A radio button is cleared by setting another.");
    return async (signal) => isSet || click(turn, target, signal);
  }
  if (kind === "select") {
    const wanted = [value].flat().map(String);
    const found = await probe.evaluate((own, [list, texts]) => own.findOptions(list, texts), [
      control,
      wanted,
    ] as const);
    const missing = wanted[found.indexes.indexOf(-1)];
    const labels = found.labels.map((each) => turn.browser.credentials.line(each, 80));
    if (missing !== undefined) throw input(`${label} has no option \`${missing}\`.${suggest(missing, labels)}`);
    if (wanted.length > 1 && !(await control.evaluate((list) => list.matches("[multiple]"))))
      throw input(`${label} takes one option.`);
    const options = found.indexes.map((index) => ({ index }));
    return (signal) => control.selectOption(options, { signal, timeout: FILL_MS });
  }
  if (kind === "file") throw input(`${label} takes files. Use browser_upload.`);
  const isInput =
    isEditable(target) || (await control.evaluate((each) => each.matches("input[type=range],input[type=color]")));
  if (!isInput) throw input(`${label} is not a field. Click it, or give the ref of a field.`);
  if (typeof value === "object" || typeof value === "boolean") throw input(`${label} takes text or a number.`);
  if (!(await control.isEditable())) throw new ToolError(`${label} is read-only.`);
  return async (signal) => {
    await probe.evaluate((own, field) => own.unlock(field), control);
    await control.fill(String(value), { signal, timeout: FILL_MS }).catch((error: unknown) => {
      if (!/Malformed value|Cannot type text/.test(String(error))) throw error;
      throw input(
        `${label} does not take that value. Write a date as 2030-01-31, a time as 13:45, a number in digits.`,
      );
    });
  };
}
