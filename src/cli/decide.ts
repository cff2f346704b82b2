import { messageOf } from "../core/errors.ts";
import type { Wait } from "../core/journal/view.ts";
import { clearable } from "../display/clearable.ts";
import { escapeLine, showJson } from "../display/escape.ts";
import { fieldsOf } from "../display/fields.ts";
import { standingOffer } from "../runtime/policy/standing-offer.ts";
import type { ApproveOptions, Runtime } from "../runtime/runtime.ts";
import type { Action } from "./follow.ts";
import { answerFrom, jsonFrom, userName } from "./options.ts";
import { wasInterrupted } from "./signals.ts";
import { askForm } from "./terminal/form.ts";
import { askText, choose } from "./terminal/prompts.ts";

type ApprovalWait = Extract<Wait, { kind: "approval" }>;

interface Choice {
  label: string;
  /** Asks whatever more it needs. `undefined` means that the person backed out. */
  take(): Promise<Action | undefined>;
}

const MAX_CLEARABLE = 5;
/** What a choice allows is shown whole, so a longer one is not offered. */
const MAX_LABEL_LENGTH = 300;

/** Asks the person what to do about a wait that is on the screen. Backing out of a second question asks the first again. */
export async function decide(runtime: Runtime, tree: string, wait: Wait): Promise<Action | "later" | "quit"> {
  const accepting = wait.kind === "approval" ? await approving(runtime, tree, wait) : [answering(runtime, wait)];
  const choices = [...accepting, denying(runtime, wait)];
  const options = [
    ...choices.map(({ label }, index) => ({ value: String(index), label })),
    { value: "later", label: "Decide later" },
  ];
  while (!wasInterrupted()) {
    // A bare Enter must decide nothing.
    const choice = await choose(wait.kind === "approval" ? "Run this call?" : "Answer it?", options, "later");
    if (choice === undefined) break;
    const action = choice === "later" ? choice : await choices[Number(choice)]?.take();
    if (action) return action;
  }
  return "quit";
}

async function approving(runtime: Runtime, tree: string, wait: ApprovalWait): Promise<Choice[]> {
  const approve =
    (options: ApproveOptions): Action =>
    (follow) =>
      runtime.approve(wait.id, { ...follow, by: userName(), ...options });
  const plain = (label: string, options: ApproveOptions = {}): Choice => ({
    label: escapeLine(label),
    take: async () => approve(options),
  });
  const edit = async () => {
    const input = await askValue("Arguments, as JSON", (text) => jsonFrom("This", text), showJson(wait.input));
    return input === undefined ? undefined : approve({ input });
  };
  const reach = await standingOffer(runtime, tree, wait);
  const standing = reach
    ? [plain(`Approve ${reach} for this run`, { for: "run" }), plain(`Approve ${reach} always`, { for: "always" })]
    : [];
  const clearing = clearable(wait)
    .slice(0, MAX_CLEARABLE)
    .map((clear) => plain(`Approve, and clear ${clear} for this run`, { clear }));
  return [
    plain("Approve once"),
    ...[...standing, ...clearing].filter(({ label }) => label.length <= MAX_LABEL_LENGTH),
    { label: "Edit and approve", take: edit },
  ];
}

function answering(runtime: Runtime, wait: Wait): Choice {
  return {
    label: "Answer",
    async take() {
      const fields = wait.kind === "question" ? fieldsOf(wait.schema) : undefined;
      const value = await (fields ? askForm(fields) : askValue("Your answer", (text) => answerFrom(text, wait)));
      return value === undefined
        ? undefined
        : (follow) => runtime.answer(wait.id, value, { ...follow, by: userName() });
    },
  };
}

function denying(runtime: Runtime, wait: Wait): Choice {
  return {
    label: "Deny",
    async take() {
      const reason = await askText("Why? The model is told. (optional)");
      if (reason === undefined) return undefined;
      return (follow) => runtime.deny(wait.id, { ...follow, by: userName(), reason: reason.trim() || undefined });
    },
  };
}

async function askValue(message: string, parse: (text: string) => unknown, initialValue?: string): Promise<unknown> {
  const check = (text: string) => {
    try {
      return void parse(text);
    } catch (error) {
      return escapeLine(messageOf(error));
    }
  };
  const text = await askText(message, { initialValue, check });
  return text === undefined ? undefined : parse(text);
}
