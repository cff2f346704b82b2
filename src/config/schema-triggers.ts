import { z } from "zod";
import { MISSED, OVERLAP } from "../runtime/triggers/schedule.ts";
import { slack, telegram } from "./schema-chat.ts";
import { conditionsOf, count, json, limits, name, retry } from "./schema-parts.ts";
import { principal } from "./schema-principals.ts";
import { resource } from "./schema-resource.ts";
import { webhook } from "./schema-webhook.ts";

const schedule = z
  .strictObject({
    cron: name.describe("Five fields, or six with seconds first, or a name such as @daily."),
    at: name.describe("One time, in place of `cron`, as in 2027-01-05T09:00."),
    timezone: name.describe("An IANA name, such as Europe/Berlin. UTC by default."),
    missed: z.enum(MISSED).describe("For times that passed while nothing was serving. `once` by default."),
    overlap: z.enum(OVERLAP).describe("For a time that comes before the last run has ended. `skip` by default."),
  })
  .partial()
  .meta({ description: "When it fires.", examples: [{ cron: "0 9 * * 1-5", timezone: "Europe/Berlin" }] });

/** The sources that a server listens to. */
export const servedSources = z.object({ resource, webhook, slack, telegram }).partial();

const trigger = z
  .strictObject({
    schedule,
    ...servedSources.shape,
    agent: name.describe("One of `agents`. The top-level one by default."),
    prompt: name.describe("What the agent is asked to do about each event. No part of an event goes into it."),
    context: json.describe("A value that every tool is given."),
    workspace: z.union([z.literal(true), name]).meta({
      description: "A named workspace for its runs, or with true one for each run.",
      examples: [true],
    }),
    events: z
      .array(name)
      .meta({ description: "The only types that count, by name or pattern.", examples: [["issues.opened"]] }),
    senders: z.array(name).meta({
      description: "The only senders that count, by name or pattern. A bot counts only if its very name is here.",
      examples: [["*", "dependabot[bot]"]],
    }),
    ignoreSenders: z
      .array(name)
      .meta({ description: "Senders that never count, such as the agent's own account.", examples: [["our-agent"]] }),
    when: conditionsOf(z.never()).meta({
      description: "Conditions on the payload, by path.",
      examples: [{ "pull_request.draft": false }],
    }),
    key: z.union([name, z.array(name)]).meta({
      description:
        "Events with one key go to one run. A path, or text with {{paths}}; of a list, the first that can be filled in.",
      examples: ["{{repository.full_name}}#{{issue.number}}"],
    }),
    fields: z
      .array(name)
      .meta({ description: "The only paths of the payload that are kept.", examples: [["issue.title", "issue.body"]] }),
    principal: name.describe("On whose behalf its runs act. trigger:NAME by default."),
    tools: principal.shape.tools,
    policy: principal.shape.policy,
    limits,
    concurrency: count.describe("How many of its events may be worked on at once. 4 by default."),
    retry,
  })
  .partial();

export const triggers = z.record(z.string(), trigger).meta({
  description: "What events from outside start or wake runs, by name. `fairlead serve` listens for them.",
  examples: [{ morning: { schedule: { cron: "0 9 * * *" }, prompt: "Sum up yesterday's alerts." } }],
});
