import { ToolError } from "../../core/errors.ts";
import { composite, type Tool } from "../../core/tool.ts";

const MAX_DAYS = 366;
const HAS_OFFSET = /^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/;

/** Lets an agent sleep on a durable timer. */
export function wakeTools(): Record<string, Tool> {
  return {
    wake_later: composite({
      description:
        "Sleep, and be woken later with this conversation as it is. Give `inSeconds` or `at`. A new message or event wakes you sooner. With `inSeconds: 0` it only tells the time.",
      inputSchema: {
        type: "object",
        properties: {
          inSeconds: { type: "number", minimum: 0 },
          at: { type: "string", description: "A time with its offset, as in 2027-01-05T09:00:00+01:00." },
        },
        additionalProperties: false,
      },
      untrusted: false,
      async execute({ inSeconds, at }, context) {
        const now = () => `It is now ${new Date(context.now()).toISOString()}.`;
        if ((inSeconds === undefined) === (at === undefined))
          throw new ToolError("Give either `inSeconds` or `at`.", { kind: "input" });
        const until =
          at === undefined ? context.now() + (inSeconds ?? 0) * 1000 : HAS_OFFSET.test(at) ? Date.parse(at) : NaN;
        const ms = Math.ceil(until - context.now());
        if (Number.isNaN(ms))
          throw new ToolError("`at` must be a time with its offset, as in 2027-01-05T09:00:00+01:00.", {
            kind: "input",
          });
        if (ms < 0 || ms > MAX_DAYS * 86_400_000)
          throw new ToolError(`The time must be within the next ${MAX_DAYS} days. ${now()}`, { kind: "input" });
        if (ms > 0) await context.wait({ ms, untilMessage: true });
        if (context.now() >= until) return now();
        return `A message woke you before ${new Date(until).toISOString()}. Sleep again if you still need to. ${now()}`;
      },
    }),
  };
}
