import { dirname } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Boundary } from "../../sandbox/boundary.ts";
import { checkAtHome, checkNotLost } from "./home.ts";
import { exclusively } from "./lock.ts";
import { GIT_HISTORY, markedBy } from "./marks.ts";
import { fromRaw } from "./raw-path.ts";
import { inRestoreOrder, restore } from "./restore.ts";
import type { Shadow } from "./shadow.ts";
import { endingOf, settlePending, spansOf } from "./spans.ts";

/** Beyond this many, the files that were kept are only counted. */
const MAX_NAMED = 50;

/** Reverses the call that `context.undoes` names, file by file. */
export async function undoCall(shadow: Shadow, context: ToolContext, boundaryAt: (root: string) => Boundary) {
  checkAtHome(context);
  const spans = spansOf(context.facts("checkpoint")).filter(({ call }) => call === context.undoes);
  const marked = markedBy(context, context.undoes);
  const kept = [...marked].map((path) =>
    path === GIT_HISTORY
      ? ".git was left as it is: an undo does not change git's history. `git reflog` shows the way back."
      : `${fromRaw(path)} was left as it is: no checkpoint covered what it held.`,
  );
  let restored = 0;
  for (const span of spans.toReversed()) {
    checkNotLost(span.root, dirname(shadow.folder), context);
    const boundary = boundaryAt(span.root);
    await exclusively(shadow, span.root, context, async () => {
      await settlePending(shadow, boundary);
      const ending = endingOf(shadow, span);
      if (!ending) {
        kept.push("The call was cut short, and what it changed cannot be told from later edits.");
        return;
      }
      const unsure = new Set(ending.unsure);
      const deltas = await shadow.deltas(span.before, ending.tree);
      const earlier = deltas.flatMap(({ from }) => from ?? []);
      await shadow.withContents(earlier, async (read) => {
        for (const delta of inRestoreOrder(deltas)) {
          context.signal.throwIfAborted();
          if (!delta.from && marked.has(delta.path)) continue;
          const reason = unsure.has(delta.path)
            ? "it changed after the call was cut short"
            : await restore(shadow, read, boundary, delta).catch(messageOf);
          if (reason === undefined) restored++;
          else kept.push(`${fromRaw(delta.path)} was left as it is: ${reason}.`);
        }
      });
    });
  }
  const reasons = kept.slice(0, MAX_NAMED);
  if (kept.length > MAX_NAMED) reasons.push(`${kept.length - MAX_NAMED} more files were left as they are.`);
  await Promise.all(reasons.map((reason) => context.record({ type: "leftover", reason })));
  return { restored, kept: kept.length };
}
