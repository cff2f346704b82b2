import { FairleadError } from "../../core/errors.ts";
import type { JournalEvent } from "../../core/journal/events.ts";
import { checkFilesAreHere } from "../../runtime/cluster/home.ts";
import { workspaceOptions } from "../../tools/builtins/assemble.ts";
import { runDiff } from "../../tools/workspace/run-diff.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { configForRun } from "../run-config.ts";
import { findStore, withStoreOf } from "../store.ts";
import { paragraph } from "../terminal/layout.ts";
import { printJson, stderr, stdout } from "../terminal/output.ts";
import { patchLines } from "../terminal/patch.ts";
import { MARKS } from "../terminal/style.ts";

export async function diff(options: GlobalOptions, id: string): Promise<number> {
  const { patch, changes, evidence } = await withStoreOf(options, id, async (runtime, trial) => {
    const events = await runtime.audit.events(id);
    return runDiff(events, async () => {
      if (trial) return workspaceOptions({ use: [], ...trial }, undefined);
      await checkFilesAreHere(runtime.internals.host, events);
      return workspaceOf(options, await findStore(options), events);
    });
  });
  if (options.json) printJson({ changes, patch, evidence });
  // A pipe or a file gets the very bytes, for `git apply`.
  else if (!process.stdout.isTTY) stdout.write(patch);
  else if (patch !== "") stdout.print(patchLines(patch));

  if (changes.length === 0 && !options.json) stderr.print(["The run changed no file."]);
  for (const { command, passed, stale } of options.json ? [] : evidence) {
    const finding = `\`${command}\` ${passed ? "passed" : "failed"}${stale ? ", but that is stale: the workspace has changed since" : " on the workspace as it is now"}.`;
    stderr.print([paragraph(finding, `${stale ? MARKS.warning : passed ? MARKS.ok : MARKS.failed} `)]);
  }
  return EXIT.done;
}

async function workspaceOf(options: GlobalOptions, store: string, events: JournalEvent[]) {
  const { builtins } = await configForRun(options, store, events);
  if (builtins) return workspaceOptions(builtins, store);
  throw new FairleadError("usage", "The run's config no longer has `builtins`, so its checkpoints cannot be found.");
}
