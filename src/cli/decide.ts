import { messageOf } from "../core/errors.ts";
import type { Wait } from "../core/journal/view.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Action } from "./follow.ts";
import { answerFrom, jsonFrom, userName } from "./options.ts";
import { wasInterrupted } from "./signals.ts";
import { escapeLine, showJson } from "./terminal/escape.ts";
import { askText, choose } from "./terminal/prompts.ts";

type Choice = "approve" | "edit" | "answer" | "deny" | "later";

const LABELS: Record<Choice, string> = {
  approve: "Approve",
  edit: "Edit and approve",
  answer: "Answer",
  deny: "Deny",
  later: "Decide later",
};

/** Asks the person what to do about a wait that is on the screen. Backing out of a second question asks the first again. */
export async function decide(runtime: Runtime, wait: Wait): Promise<Action | "later" | "quit"> {
  const choices: Choice[] =
    wait.kind === "approval" ? ["approve", "edit", "deny", "later"] : ["answer", "deny", "later"];
  const options = choices.map((value) => ({ value, label: LABELS[value] }));
  while (!wasInterrupted()) {
    // A bare Enter must decide nothing.
    const choice = await choose(wait.kind === "approval" ? "Run this call?" : "Answer it?", options, "later");
    if (choice === undefined) break;
    const action = choice === "later" ? choice : await actionFor(runtime, wait, choice);
    if (action) return action;
  }
  return "quit";
}

async function actionFor(runtime: Runtime, wait: Wait, choice: Exclude<Choice, "later">): Promise<Action | undefined> {
  const by = userName();
  if (choice === "approve") return (follow) => runtime.approve(wait.id, { ...follow, by });
  if (choice === "deny") {
    const reason = await askText("Why? The model is told. (optional)");
    if (reason === undefined) return undefined;
    return (follow) => runtime.deny(wait.id, { ...follow, by, reason: reason.trim() || undefined });
  }
  if (wait.kind === "approval") {
    const input = await askValue("Arguments, as JSON", (text) => jsonFrom("This", text), showJson(wait.input));
    return input === undefined ? undefined : (follow) => runtime.approve(wait.id, { ...follow, by, input });
  }
  const value = await askValue("Your answer", (text) => answerFrom(text, wait));
  return value === undefined ? undefined : (follow) => runtime.answer(wait.id, value, { ...follow, by });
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
