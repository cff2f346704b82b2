import type { Doubt } from "../journal/events.ts";
import { type CallState, isFallback, lineage } from "../journal/state.ts";
import { canonical } from "../json.ts";
import type { Guard } from "../policy.ts";
import { shorten } from "../text.ts";
import type { Validated } from "./validation.ts";

/** What a write acts on. A `target` that throws narrows nothing. */
export function targetOf(validated: Validated): string | undefined {
  const { tool } = validated.entry;
  try {
    const target: unknown = tool.kind === "leaf" ? tool.target?.(validated.input()) : undefined;
    return target === undefined || typeof target === "string" ? target : canonical(target);
  } catch {
    return undefined;
  }
}

/** A call proposed after an unknown write to the same tool and target may be a repeat of it. */
export function repeatGuards(validated: Validated): Guard[] {
  const { call, entry } = validated;
  const isLike = (tool: string, target: string | undefined) =>
    (tool === entry.name || tool === entry.originalName) &&
    (target === undefined || (targetOf(validated) ?? target) === target);
  // A fallback acted in the place of the call above it.
  const mayBeRepeated = (earlier: CallState): boolean =>
    isLike(earlier.tool, earlier.attempt?.target) ||
    (isFallback(earlier) && earlier.parent !== undefined && mayBeRepeated(earlier.parent));
  const elsewhere = (!call.undoes && lineage(call.run).at(-1)?.relay?.doubts) || [];
  return [
    ...call.proposedAfter
      .filter((earlier) => earlier.settlement?.happened !== false && mayBeRepeated(earlier))
      .map(({ id, tool, startedWith = null, settlement }) => guardOf({ id, tool, input: startedWith }, !settlement)),
    ...elsewhere.filter(({ tool, target }) => isLike(tool, target)).map((doubt) => guardOf(doubt, true)),
  ];
}

function guardOf({ id, tool, input }: Doubt, isUnknown: boolean): Guard {
  const status = isUnknown
    ? "may have taken effect, and its outcome is unknown"
    : "took effect, though it never reported";
  return {
    id,
    reason: `An earlier call to \`${tool}\` ${status} (${id}, with ${shorten(JSON.stringify(input), 300)}). This one could repeat it.`,
  };
}
