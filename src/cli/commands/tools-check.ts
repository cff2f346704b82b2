import { FairleadError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { countDrift, driftBetween } from "../../tools/lock/drift.ts";
import { EXIT } from "../exit-codes.ts";
import { LockFile } from "../lock-file.ts";
import { type AgentOptions, type GlobalOptions, invocation } from "../options.ts";
import { driftLines } from "../terminal/drift.ts";
import { shortPath } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { printResult } from "../terminal/output.ts";
import { MARKS } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";

export async function check(options: GlobalOptions & AgentOptions): Promise<number> {
  const file = await LockFile.open(options);
  const [name, relock] = [shortPath(file.path), `\`${invocation(options)} tools lock\``];
  const locked = await file.read();
  if (!locked) throw new FairleadError("usage", `There is no ${name}. Write it with ${relock}, and commit it.`);

  const { definitions, outages, warnings } = await file.current();
  const found = driftBetween(locked, definitions);
  // While a server is down, nobody can tell whether a missing tool is gone.
  const drift = { ...found, removed: outages.length > 0 ? [] : found.removed };
  if (drift.removed.length > 0) for (const warning of warnings) warn(warning);
  const count = countDrift(drift);
  const ok = count === 0 && outages.length === 0;
  printResult(options, { ok, file: file.path, tools: definitions.size, ...drift, unavailable: outages }, () => [
    ...driftLines(drift),
    ...outages.map((outage) => paragraph(outage, `${MARKS.failed} `)),
    outages.length > 0 && paragraph(`${plural(found.removed.length, "locked tool")} could not be checked.`),
    count > 0 &&
      paragraph(`${plural(count, "tool")} drifted from ${name}. To accept that, run ${relock}.`, `${MARKS.failed} `),
    ok && paragraph(`No drift in ${plural(definitions.size, "tool")}.`, `${MARKS.ok} `),
  ]);
  return ok ? EXIT.done : EXIT.failed;
}
