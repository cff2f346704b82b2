import { FairleadError, messageOf, rejectUnknownOptions } from "../../core/errors.ts";
import { isJson, isRecord, type Json } from "../../core/json.ts";
import { type AgentLimits, checkLimits, LIMIT_KEYS } from "../../core/limits.ts";
import { checkRetry, type RetryOptions } from "../../core/retry.ts";
import { compileConditions, type Conditions } from "../../policies/conditions.ts";
import type { PrincipalOptions } from "../policy/principals.ts";
import { loadTimetable, type ScheduleOptions, type Timetable } from "./schedule.ts";
import { SOURCES, type SourceOptions } from "./sources.ts";

/** Where events come from, which of them count, and what the runs that they start may do. */
export interface TriggerOptions extends SourceOptions, Pick<PrincipalOptions, "tools" | "policy"> {
  schedule?: ScheduleOptions;
  /** The runtime's first by default. */
  agent?: string;
  /** What the agent is asked to do about each event. No part of an event goes into it. */
  prompt?: string;
  /** Given to every tool. */
  context?: Json;
  /** As for a run. */
  workspace?: string | true;
  /** The only types that count, by name or pattern. `issues` also covers `issues.opened`. */
  events?: readonly string[];
  /** The only senders that count, by name or pattern. A bot counts only if its very name is here. */
  senders?: readonly string[];
  ignoreSenders?: readonly string[];
  /** Conditions on the payload, as a rule has them on arguments. */
  when?: Conditions;
  /** A path in the payload, or text with `{{paths}}`. Of a list, the first that can be filled in. */
  key?: string | readonly string[];
  /** The only paths of the payload that are kept. */
  fields?: readonly string[];
  /** `trigger:NAME` by default. */
  principal?: string;
  /** For each run, and with `perDay` for all of them together. */
  limits?: AgentLimits;
  /** How many of its events may be worked on at once, in all processes together. 4 by default. */
  concurrency?: number;
  /** For an event that could not be handed over, or whose run lost its model. */
  retry?: RetryOptions;
}

/** A trigger's options, with its defaults filled in. */
export interface Trigger extends TriggerOptions {
  name: string;
  source: (typeof SOURCES)[number] | "queue";
  agent: string;
  principal: string;
  concurrency: number;
}

const TRIGGER_NAME = /^[A-Za-z\d][\w-]{0,63}$/;
export const MAX_CONCURRENCY = 1000;

const LISTS = ["events", "senders", "ignoreSenders", "fields"] as const;
const TEXTS = ["agent", "prompt", "principal"] as const;
const KEYS = [
  ...SOURCES,
  ...LISTS,
  ...TEXTS,
  "context",
  "workspace",
  "when",
  "key",
  "tools",
  "policy",
  "limits",
  "concurrency",
  "retry",
];

/** Throws a usage error that names the trigger. */
export function readTriggers(given: Readonly<Record<string, TriggerOptions>>, firstAgent = "default"): Trigger[] {
  if (!isRecord(given)) throw new FairleadError("usage", "`triggers` must be an object, with a key for each trigger.");
  const triggers = Object.entries(given).map(([name, options]) => {
    try {
      return readTrigger(name, options, firstAgent);
    } catch (error) {
      throw unusable(name, error);
    }
  });
  for (const [principal, sharing] of Map.groupBy(triggers, (trigger) => trigger.principal)) {
    const names = sharing.map(({ name }) => `\`${name}\``).join(" and ");
    if (sharing.length > 1)
      throw new FairleadError(
        "usage",
        `The triggers ${names} have one principal, \`${principal}\`. Give each its own.`,
      );
  }
  return triggers;
}

export function readTrigger(name: string, options: TriggerOptions, firstAgent: string): Trigger {
  rejectUnknownOptions("It", options, KEYS);
  const { agent = firstAgent, principal = `trigger:${name}`, schedule, key = [], workspace } = options;
  const { concurrency = schedule?.overlap === "queue" ? 1 : 4 } = options;
  const [source = "queue", another] = SOURCES.filter((each) => options[each] !== undefined);
  const problems = {
    "Its name must be at most 64 letters, digits, `_` and `-`.": !TRIGGER_NAME.test(name),
    [`It has both \`${source}\` and \`${another}\`. Make a trigger of each.`]: another !== undefined,
    [`\`concurrency\` must be a whole number from 1 to ${MAX_CONCURRENCY}.`]:
      !Number.isInteger(concurrency) || concurrency < 1 || concurrency > MAX_CONCURRENCY,
    '`overlap: "queue"` runs one firing at a time. Remove `concurrency`.':
      schedule?.overlap === "queue" && concurrency > 1,
    "A schedule needs a `prompt`, which says what to do.": schedule !== undefined && options.prompt === undefined,
    "`principal` cannot hold a `*`.": typeof principal === "string" && principal.includes("*"),
    "`key` must be text, or a list of text.": ![key].flat().every(isText),
    "`context` must be plain JSON.": !isJson(options.context ?? null),
    "`workspace` must be a name, or true.": workspace !== undefined && workspace !== true && !isText(workspace),
    ...Object.fromEntries(TEXTS.map((field) => [`\`${field}\` must be text.`, !isText(options[field] ?? name)])),
    ...Object.fromEntries(
      LISTS.map((field) => [`\`${field}\` must be a list of text.`, !isList(options[field] ?? [])]),
    ),
  };
  const problem = Object.keys(problems).find((each) => Reflect.get(problems, each));
  if (problem) throw new FairleadError("usage", problem);
  const { perDay: _perDay, ...limits } = options.limits ?? {};
  checkLimits("`limits`", limits, LIMIT_KEYS);
  checkRetry(options.retry ?? {});
  if (options.when) compileConditions(options.when, "some");
  return { ...options, name, source, agent, principal, concurrency };
}

/** By the name of each trigger that has a schedule. Throws a usage error that names the trigger. */
export async function timetablesOf(triggers: readonly Trigger[]): Promise<Map<string, Timetable>> {
  const timetables = new Map<string, Timetable>();
  for (const { name, schedule } of triggers) {
    if (schedule !== undefined)
      timetables.set(
        name,
        await loadTimetable(schedule).catch((error: unknown) => Promise.reject(unusable(name, error))),
      );
  }
  return timetables;
}

export function unusable(name: string, error: unknown): FairleadError {
  return new FairleadError("usage", `The trigger \`${name}\` cannot be used. ${messageOf(error)}`);
}

/** What holds for each trigger's principal. */
export function principalsOf(triggers: readonly Trigger[]): [id: string, PrincipalOptions][] {
  return triggers.map(({ principal, tools, policy, limits }) => [principal, { tools, policy, perDay: limits?.perDay }]);
}

const isText = (value: unknown) => typeof value === "string" && value.trim() !== "";
const isList = (value: unknown) => Array.isArray(value) && value.every(isText);
