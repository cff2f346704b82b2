import { plural } from "../../core/text.ts";
import { driftBetween } from "../../tools/lock/drift.ts";
import { EXIT } from "../exit-codes.ts";
import { LockFile } from "../lock-file.ts";
import type { AgentOptions, GlobalOptions } from "../options.ts";
import { driftLines } from "../terminal/drift.ts";
import { shortPath } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { printResult } from "../terminal/output.ts";
import { MARKS } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";

export async function lock(options: GlobalOptions & AgentOptions): Promise<number> {
  const file = await LockFile.open(options);
  const { definitions, outages, warnings } = await file.current();
  if (outages.length > 0) {
    printResult(options, { ok: false, file: file.path, unavailable: outages }, () => [
      ...outages.map((outage) => paragraph(outage, `${MARKS.failed} `)),
      paragraph("Nothing was written, since some tools would be missing. Fix the server, or switch it off."),
    ]);
    return EXIT.failed;
  }
  for (const warning of warnings) warn(warning);
  const earlier = await file.read().catch(() => warn("The earlier lock file could not be read, and is replaced."));
  await file.write(definitions);
  const drift = driftBetween(earlier ?? new Map(), definitions);
  printResult(options, { ok: true, file: file.path, tools: definitions.size, ...drift, unavailable: [] }, () => [
    ...(earlier ? driftLines(drift) : []),
    paragraph(`Locked ${plural(definitions.size, "tool")} in ${shortPath(file.path)}.`, `${MARKS.ok} `),
  ]);
  return EXIT.done;
}
