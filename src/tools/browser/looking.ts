import { setTimeout as sleep } from "node:timers/promises";
import { ToolError } from "../../core/errors.ts";
import { plural, sliceText } from "../../core/text.ts";
import { capture, clipOf } from "./screenshots.ts";
import { lineOf } from "./targets.ts";
import { inFull, render, search, subtree } from "./tree.ts";
import type { Plan, StepOf, Turn } from "./turn.ts";

const MAX_LENGTH = 12_000;

function look({ tab }: Turn, summary: string, run: Plan["run"]): Plan {
  return { sighting: { on: { origin: tab.origin }, effect: "read" }, summary, isLook: true, run };
}

export function planSnapshot(turn: Turn, { ref, query, interactiveOnly, depth, offset }: StepOf<"snapshot">): Plan {
  return look(turn, "Read the page's elements", async () => {
    const { line: top, lines: all } = ref === undefined ? { lines: await turn.tab.read() } : await lineOf(turn, ref);
    turn.tab.shown = all;
    const base = top?.depth ?? 0;
    const within = (top ? subtree(all, top) : all).filter((line) => line.depth - base < (depth ?? Infinity));
    const lines = (query?.trim() ? search(within, query) : within)
      .filter((line) => !interactiveOnly || line.isInteractive)
      .flatMap((line) => (top ? inFull(line) : line))
      .map((line) => ({ ...line, depth: interactiveOnly ? 0 : line.depth - base }));
    const snapshot = render(lines, { offset, maxLength: MAX_LENGTH });
    const nothing = lines.length > 0 ? `There are only ${plural(lines.length, "line")}.` : "Nothing matches.";
    return { said: snapshot === "" ? (all.length > 0 ? nothing : "The page is empty.") : "", snapshot };
  });
}

export function planText(turn: Turn, { offset = 0 }: StepOf<"text">): Plan {
  return look(turn, "Read the page's text", async () => {
    const whole = await turn.tab.text();
    const end = offset + MAX_LENGTH;
    const more =
      end < whole.length ? `\n[${plural(whole.length - end, "more character")}. Go on with offset ${end}.]` : "";
    const text = sliceText(whole, offset, end) + more;
    return { said: text === "" ? `The page has ${plural(whole.length, "character")} of text.` : "", text };
  });
}

export function planScreenshot(turn: Turn, { region }: StepOf<"screenshot">): Plan {
  const clip = region && clipOf(turn, region);
  return look(turn, "Take a screenshot", async () => ({
    said: clip ? "Zoomed in. Coordinates still refer to the whole screenshot." : "Took a screenshot.",
    image: await capture(turn, clip),
  }));
}

/** The saving is done by the report that follows every action. */
export function planDownload({ browser }: Turn): Plan {
  if (browser.downloads.isEmpty) throw new ToolError("No download is waiting. Click its link, or navigate to it.");
  const run = async () => ({ said: "" });
  return { sighting: { on: {}, effect: "local" }, summary: "Save the downloads", isLook: true, run };
}

/** With `expect`, the waiting is done by the check that follows every action. */
export function planWait(turn: Turn, { seconds = 1, expect }: StepOf<"wait">): Plan {
  const ms = expect ? 0 : seconds * 1000;
  const run: Plan["run"] = (signal) =>
    sleep(ms, { said: expect ? "" : `Waited ${plural(seconds, "second")}.` }, { signal });
  return { ...look(turn, "Wait", run), isLook: false, takesMs: ms };
}
