import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import * as clack from "@clack/prompts";
import { interruptible } from "../signals.ts";
import { stderr } from "./output.ts";
import { cyan } from "./style.ts";

// Every prompt gives `undefined` if the person backs out, or the process is told to end.

const TYPE_AHEAD_MS = 50;
/** Lines that come this close together were pasted. */
const PASTE_MS = 20;

/** Keys pressed before a question was on the screen are no answer to it. */
async function dropTypeAhead(): Promise<void> {
  const drop = () => {};
  process.stdin.setRawMode(true).on("data", drop).resume();
  await sleep(TYPE_AHEAD_MS);
  process.stdin.off("data", drop).pause().setRawMode(false);
}

function ask<Value>(prompt: (common: clack.CommonOptions) => Promise<Value | typeof clack.CANCEL_SYMBOL>) {
  return interruptible(async (signal): Promise<Value | undefined> => {
    await dropTypeAhead();
    const answer = await prompt({ output: process.stderr, signal });
    return clack.isCancel(answer) ? undefined : answer;
  });
}

export function choose<Value extends string>(
  message: string,
  options: clack.Option<Value>[],
  initialValue: Value,
): Promise<Value | undefined> {
  return ask((common) => clack.select({ ...common, message, options, initialValue }));
}

/** A bare Enter says no. */
export function confirm(message: string): Promise<boolean | undefined> {
  return ask((common) => clack.confirm({ ...common, message, initialValue: false }));
}

/** `check` gives the problem with an answer, if it has one. */
export function askText(
  message: string,
  { initialValue, check }: { initialValue?: string; check?: (text: string) => string | undefined } = {},
): Promise<string | undefined> {
  return ask((common) => clack.text({ ...common, message, initialValue, validate: (text = "") => check?.(text) }));
}

/** The next message of a conversation. Pasted lines make one message. `history` is kept up to date, newest first. */
export function askMessage(history: string[]): Promise<string | undefined> {
  return interruptible(async (signal) => {
    const prompt = stderr.format([`${cyan("›")} `]).slice(0, -1);
    const reader = createInterface({ input: process.stdin, output: process.stderr, prompt, history, signal });
    const { promise, resolve } = Promise.withResolvers<string | undefined>();
    const lines: string[] = [];
    let timer: NodeJS.Timeout | undefined;
    const submit = () => {
      if (reader.line !== "") return;
      const message = lines.splice(0).join("\n");
      if (message.trim() === "") reader.prompt();
      else resolve(message);
    };
    reader.on("line", (line) => {
      lines.push(line);
      clearTimeout(timer);
      timer = setTimeout(submit, PASTE_MS);
    });
    reader.on("SIGINT", () => reader.close()).on("close", () => resolve(undefined));
    reader.prompt();
    const message = await promise;
    clearTimeout(timer);
    reader.close();
    if (message === undefined) stderr.write("\n");
    return message;
  });
}
