import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { formatRecording, readRecording } from "../../evals/replay/recording.ts";
import { replay, ReplayError } from "../../evals/replay/replay.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { withStoreOf } from "../store.ts";
import { paragraph } from "../terminal/layout.ts";
import { withSpinner } from "../terminal/live.ts";
import { printResult } from "../terminal/output.ts";
import { MARKS } from "../terminal/style.ts";

export function record(options: GlobalOptions & { force?: boolean }, id: string, file: string): Promise<number> {
  if (existsSync(file) && !options.force)
    throw new FairleadError("usage", `${file} exists. Pass --force to replace it.`);
  return withStoreOf(options, id, async (runtime) => {
    const events = await runtime.audit.events(id);
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, formatRecording(events));
    } catch (error) {
      throw new FairleadError("usage", `${file} cannot be written: ${messageOf(error)}.`);
    }
    const result = { runId: events[0]?.run, file, events: events.length };
    printResult(options, result, () => [
      paragraph(
        `Wrote ${plural(events.length, "event")} to ${file}. It holds all that the run read and said, so look before you share it.`,
        `${MARKS.ok} `,
      ),
    ]);
    return EXIT.done;
  });
}

export async function replayAll(options: GlobalOptions, files: string[]): Promise<number> {
  const results: { file: string; ok: boolean; divergence?: { cursor?: number; message: string } }[] = [];
  for (const file of files) {
    const events = await readRecording(file);
    const { builtins, mode } = events.find((event) => event.type === "run.started")?.source ?? {};
    const { agents, principals, secrets } = (await configFor({ config: options.config, builtins, mode }))
      .runtimeOptions;
    try {
      await withSpinner("Replaying", replay(events, { agents, principals, secrets }));
      results.push({ file, ok: true });
    } catch (error) {
      if (!(error instanceof ReplayError)) throw error;
      results.push({ file, ok: false, divergence: { cursor: error.cursor, message: error.message } });
    }
  }
  printResult(options, results, () =>
    results.flatMap(({ file, ok, divergence }) => [
      paragraph(file, `${ok ? MARKS.ok : MARKS.failed} `),
      divergence && paragraph(divergence.message, "  "),
    ]),
  );
  return results.every(({ ok }) => ok) ? EXIT.done : EXIT.failed;
}
