import { type CallState, isFallback } from "../journal/state.ts";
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
  const mayBeRepeated = (earlier: CallState): boolean => {
    // A fallback acted in the place of the call above it.
    if (isFallback(earlier) && earlier.parent && mayBeRepeated(earlier.parent)) return true;
    if (earlier.tool !== entry.name && earlier.tool !== entry.originalName) return false;
    const target = earlier.attempt?.target;
    return target === undefined || (targetOf(validated) ?? target) === target;
  };
  return call.proposedAfter
    .filter((earlier) => earlier.settlement?.happened !== false && mayBeRepeated(earlier))
    .map(({ id, tool, startedWith, settlement }) => {
      const status = settlement
        ? "took effect, though it never reported"
        : "may have taken effect, and its outcome is unknown";
      return {
        id,
        reason: `An earlier call to \`${tool}\` ${status} (${id}, with ${shorten(JSON.stringify(startedWith), 300)}). This one could repeat it.`,
      };
    });
}
