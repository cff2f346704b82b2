import { z } from "zod";
import type { TriggerOptions } from "../runtime/triggers/options.ts";
import { name } from "./schema-parts.ts";

/** A variable that is not set stays as it is written, and stops only `serve`. */
const matching = (pattern: RegExp, problem: string) =>
  z.string().regex(new RegExp(`${pattern.source}|\\$\\{`), problem);

const SLACK_USER = /^[UW][A-Z\d]+$/;
const TELEGRAM_USER = /^\d+$/;

const url = matching(/^https?:\/\/[^\s/]\S*$/, "It must be an http or https URL.");
const APPROVERS = "Who may press the buttons of an approval, by user id. Nobody by default.";

export const slack = z
  .strictObject({
    botToken: matching(/^xox[\w.-]+$/, "It must be the app's bot token, which starts with xoxb-.").describe(
      "The app's Bot User OAuth Token.",
    ),
    appToken: matching(/^xapp-[\w.-]+$/, "It must be an app-level token, which starts with xapp-.")
      .optional()
      .describe("For Socket Mode, which needs no public URL: an app-level token with connections:write."),
    signingSecret: name.optional().describe("In place of `appToken`, for events that Slack posts to /hooks/NAME."),
    approvers: z
      .array(matching(SLACK_USER, "It must be a member id, as in U012AB3CD."))
      .optional()
      .meta({ description: APPROVERS, examples: [["U012AB3CD"]] }),
    apiUrl: url.optional().describe("https://slack.com/api by default."),
  })
  .refine(
    ({ appToken, signingSecret }) => (appToken === undefined) !== (signingSecret === undefined),
    "Give either `appToken`, for Socket Mode, or `signingSecret`, for HTTP.",
  )
  .meta({
    description: "The trigger's `senders` talk to the agent in Slack. A thread is a run.",
    examples: [{ botToken: "${SLACK_BOT_TOKEN}", appToken: "${SLACK_APP_TOKEN}" }],
  });

export const telegram = z
  .strictObject({
    botToken: matching(/^\d+:[\w-]+$/, "It must be the token from BotFather, as in 123456:ABC-DEF.").describe(
      "The token from BotFather.",
    ),
    webhookSecret: matching(/^[\w-]{8,256}$/, "It must be 8 to 256 letters, digits, `_` and `-`.")
      .optional()
      .describe("With it, Telegram posts to /hooks/NAME. Without it, the server polls, and needs no public URL."),
    webhookUrl: url.optional().describe("The public URL of /hooks/NAME, which the server registers with Telegram."),
    approvers: z
      .array(matching(TELEGRAM_USER, 'It must be a numeric user id in quotes, as in "123456789".'))
      .optional()
      .meta({ description: APPROVERS, examples: [["123456789"]] }),
    apiUrl: url.optional().describe("https://api.telegram.org by default."),
  })
  .refine(({ webhookSecret, webhookUrl }) => webhookUrl === undefined || webhookSecret !== undefined, {
    path: ["webhookUrl"],
    message: "It needs a `webhookSecret`, by which Telegram's posts are told from others.",
  })
  .meta({
    description: "The trigger's `senders` talk to the agent in Telegram. A chat, or a forum's topic, is a run.",
    examples: [{ botToken: "${TELEGRAM_BOT_TOKEN}" }],
  });

/** A chat must list people, and by id: a name can be changed, and then taken by someone else. */
export function problemWithSenders(trigger: TriggerOptions): string | undefined {
  if (!trigger.slack && !trigger.telegram) return undefined;
  const { senders = [] } = trigger;
  const [id, example] = trigger.slack ? [SLACK_USER, "U012AB3CD"] : [TELEGRAM_USER, "123456789"];
  const wrong = senders.find((sender) => !id.test(sender));
  if (senders.length > 0 && wrong === undefined) return undefined;
  const problem = wrong === undefined ? "A chat needs `senders`" : `\`${wrong}\` in \`senders\` is no user id`;
  return `${problem}. List the people who may talk to it by id, as in ["${example}"].`;
}

export type SlackSettings = z.output<typeof slack>;
export type TelegramSettings = z.output<typeof telegram>;
