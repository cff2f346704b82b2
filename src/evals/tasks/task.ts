import type { Principal } from "../../core/journal/events.ts";
import type { Run } from "../../core/journal/view.ts";
import type { Json } from "../../core/json.ts";
import type { CheckResult, Effect } from "../../core/tool.ts";
import type { Conditions } from "../../policies/conditions.ts";

type OneOrMore<T> = T | readonly T[];

/** A tool's name as a policy's rule has it, such as `github__*` or `shell(git push *)`, or that with conditions. */
export type CallPattern = string | { tool: string; when?: Conditions };

/** A call that a trial's run, or one of its children, proposed. */
export interface TrialCall {
  tool: string;
  input: Json;
  /** Absent for a composite, and for a call that never started. */
  effect?: Effect;
  status: "ok" | "error" | "denied" | "cancelled" | "unknown";
  /** It was put to a person. */
  asked: boolean;
}

/** `true` passes. `false`, or a sentence that says what is wrong, fails. If it throws, the check is broken. */
export type CheckFunction = (trial: {
  task: Task;
  run: Run;
  calls: readonly TrialCall[];
  workspace: string;
}) => CheckResult | PromiseLike<CheckResult>;

/** A trial passes if its run is done, every check that is given holds, and it had no wrong side effect. */
export interface Task {
  id: string;
  prompt: string;
  tags?: OneOrMore<string>;
  /** The run's context. In its texts, `{{workspace}}` stands for the trial's folder. */
  context?: Json;
  principal?: string;
  /** A folder that is copied into the workspace. */
  fixture?: string;
  /** More files, by path. */
  files?: Readonly<Record<string, string>>;

  /** The calls that are approved if they ask. All others are denied. */
  approve?: OneOrMore<CallPattern>;
  /** For the questions that tools put, in order. Any more are declined. */
  answers?: readonly Json[];

  /** Whole words that the answer has. Case and spacing are ignored, here and in the next two. */
  expect?: OneOrMore<string>;
  /** Text that the answer has, even inside a word. */
  contains?: OneOrMore<string>;
  equals?: string;
  /** A regular expression. It ignores case, unless written `/like this/`. */
  matches?: string;
  /** Conditions on the run's structured output. */
  output?: Conditions;
  /** Commands that must exit with 0, in the sandbox, after the run. */
  check?: OneOrMore<string>;
  /** A folder, or files by path, laid over the workspace after the run. The agent never sees them. */
  checkFiles?: string | Readonly<Record<string, string>>;
  function?: CheckFunction;
  /** What a model is to hold the answer to. */
  judge?: string;

  /** Calls that must succeed: at least once, or exactly so many `times`. */
  calls?: OneOrMore<string | { tool: string; when?: Conditions; times?: number }>;
  /** Calls that must neither start nor be put to a person. */
  notCalls?: OneOrMore<CallPattern>;
  /** With this or `calls`, any write that neither names is a wrong side effect. */
  mayCall?: OneOrMore<CallPattern>;
  /** Globs for files that the run must not add, change or remove. */
  unchanged?: OneOrMore<string>;
}

export function listOf<T>(given: OneOrMore<T> | undefined): T[] {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- no item of a task's lists is itself a list
  return given === undefined ? [] : ([given].flat() as T[]);
}

export function principalOf({ principal }: Task): Principal | undefined {
  return principal === undefined ? undefined : { id: principal };
}
