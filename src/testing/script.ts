import { undelimit } from "../core/labels.ts";
import { type ModelReply, NO_TOKENS, type TokenUsage } from "../core/model.ts";

export interface ScriptedCall {
  tool: string;
  input?: unknown;
  /** The exact text to send, in place of `input`. */
  arguments?: string;
  /** The provider's id for the call. */
  id?: string;
}

export interface ScriptedTurn {
  text?: string;
  reasoning?: string;
  calls?: ScriptedCall[];
  finish?: ModelReply["finish"];
  usage?: Partial<TokenUsage>;
}

/** Plain text stands for a reply with that text and no calls. */
export type ScriptedReply = string | ScriptedTurn;

/** What a script sees of a request. It has no memory of its own, so it works across restarts. */
export interface ScriptView {
  /** How many replies the history already holds. */
  step: number;
  /** The results of the last turn's calls, in order, without the lines that mark one as untrusted. */
  results: string[];
  lastUserText: string;
}

/** One reply for each step, or a function that makes them. */
export type Script<Reply = ScriptedReply> = readonly Reply[] | ((view: ScriptView) => Reply | Promise<Reply>);

export async function replyFor<Turn extends ScriptedTurn>(
  script: Script<string | Turn>,
  view: ScriptView,
): Promise<Turn | ScriptedTurn> {
  const reply =
    typeof script === "function" ? await script({ ...view, results: view.results.map(undelimit) }) : script[view.step];
  if (reply === undefined) throw new Error(`The script has no reply for step ${view.step + 1}.`);
  return typeof reply === "string" ? { text: reply } : reply;
}

/** Of a step whose script does not say. */
export const DEFAULT_USAGE = { ...NO_TOKENS, inputTokens: 100, outputTokens: 10 };
