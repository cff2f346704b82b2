import type { Effect } from "../../core/tool.ts";
import { type Chord, isModifier } from "./keys.ts";
import type { Description } from "./probe/index.ts";
import { addressesAnAction, doubtAboutButton, namesAnAction } from "./wording.ts";

export interface Judgement {
  effect: Effect;
  reason?: string;
  /** The approver is shown the target's form. */
  submits?: boolean;
  /** What it acts on is not the target, and cannot be told. */
  isBlind?: boolean;
}

type Judged = Description & { isIdentified: boolean };

export const READ: Judgement = { effect: "read" };
export const LOCAL: Judgement = { effect: "local" };
export const write = (reason: string): Judgement => ({ effect: "write", reason });

const SUBMITS: Judgement = { ...write("It submits a form."), submits: true };
const SENDS: Judgement = { ...write("The page's markup says that this sends something."), submits: true };
const DOUBTS = {
  nameless: write("It presses something that has no name, so what that does cannot be told."),
  consequential: write("It presses something whose name suggests a change."),
  foreign: write("It presses something whose name is not known to be harmless."),
};
const RANKS = { read: 0, local: 1, write: 2 };

/** The first of the gravest, though one whose target is unknown comes before other writes. */
export function gravest(...judgements: Judgement[]): Judgement {
  const rank = ({ effect, isBlind }: Judgement) => RANKS[effect] + Number(isBlind === true);
  return judgements.reduce((kept, next) => (rank(next) > rank(kept) ? next : kept), READ);
}

export const isEditable = ({ kind }: Description) => kind === "text" || kind === "multiline";

export function judgeChange(target: Description): Judgement {
  return target.isMarkedToSend ? SENDS : LOCAL;
}

/** A click, or whatever amounts to one. */
export function judgePress(target: Judged): Judgement {
  const { kind, name, href, language } = target;
  if (!target.isIdentified) return write("It acts on a spot where no element can be identified.");
  if (target.isSubmit) return SUBMITS;
  if (kind === "toggle" || kind === "field") return judgeChange(target);
  if (isEditable(target) || kind === "select" || kind === "file") return READ;
  if (target.isMarkedToSend) return SENDS;
  if (href !== undefined && addressesAnAction(href)) return write("It follows a link whose address suggests a change.");
  const leadsSomewhere = kind === "link" && /^https?:[^#]*(#.+)?$/.test(href ?? "") && target.role !== "button";
  if (leadsSomewhere || target.isDisclosure) return namesAnAction(name) ? DOUBTS.consequential : READ;
  const doubt = doubtAboutButton(name, kind === "plain" ? "" : language);
  if (doubt && !(kind === "plain" && doubt === "foreign")) return DOUBTS[doubt];
  return target.role === "option" ? LOCAL : READ;
}

const MOVES = /^(Tab|Escape|Arrow\w+|Page\w+|Home|End|CapsLock)$/;
const STAYS_IN_FIELD = /^(.|Space|Backspace|Delete|Home|End|ArrowLeft|ArrowRight)$/;
const EDITING_SHORTCUTS = /^([acvxyz]|Backspace|Delete|Insert)$/i;

/** Keys in a row, from where the focus is. Once one of them may have moved it, the target of the rest is unknown. */
export function judgeKeys(chords: readonly Chord[], focus: Judged | undefined): Judgement {
  let target = focus;
  const judgements = chords.map((chord) => {
    const key = chord.at(-1) ?? "";
    if (isModifier(key)) return READ;
    const judgement = judgeKey(key, chord, target);
    if (!(target && isEditable(target) && STAYS_IN_FIELD.test(key) && judgement.effect !== "write")) target = undefined;
    return judgement;
  });
  return gravest(...judgements);
}

function judgeKey(key: string, chord: Chord, target: Judged | undefined): Judgement {
  const blind = (what: string) => ({
    ...write(`It presses ${what} where no element can be identified.`),
    isBlind: true,
  });
  const isInField = target !== undefined && isEditable(target);
  const isShortcut = chord.some((each) => each !== "Shift" && isModifier(each));
  if (key === "Enter") {
    if (!target?.isIdentified || target.kind === "plain") return blind("Enter");
    if (target.kind === "button" || target.kind === "link") return judgePress(target);
    if (target.kind === "multiline" && chord.includes("Shift") && !isShortcut) return LOCAL;
    if (target.form && target.kind !== "multiline") return SUBMITS;
    return { ...write("It presses Enter in a field, which may send what is in it."), submits: true };
  }
  if (key === "Space") {
    if (!target) return blind("Space");
    return isInField ? LOCAL : target.isIdentified ? judgePress(target) : READ;
  }
  if (MOVES.test(key)) {
    const changes = target && /^(select|toggle|field)$/.test(target.kind) && !/^(Tab|Escape)$/.test(key);
    return changes ? judgeChange(target) : READ;
  }
  const isEditing = isShortcut && !chord.includes("Alt") && EDITING_SHORTCUTS.test(key);
  if ((isShortcut && !isEditing) || /^F\d+$/.test(key))
    return { ...write("It presses a shortcut, which the page may have given any meaning."), isBlind: true };
  if (/^(Delete|Backspace)$/.test(key) && !isInField)
    return { ...write(`It presses ${key} outside a field, which may delete what is selected.`), isBlind: !target };
  return target?.kind === "select" ? judgeChange(target) : LOCAL;
}
