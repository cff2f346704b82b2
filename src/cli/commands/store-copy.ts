import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { locateStore } from "../../config/places.ts";
import { FairleadError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import { type CopyReport, copyStore } from "../../runtime/cluster/store-copy.ts";
import { unsealStore } from "../../stores/copy/source.ts";
import { isPostgresUrl } from "../../stores/postgres/address.ts";
import { EXIT } from "../exit-codes.ts";
import type { GlobalOptions } from "../options.ts";
import { shortPath } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { withSpinner } from "../terminal/live.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { warn } from "../terminal/warn.ts";

type Options = GlobalOptions & { from?: string; to?: string };

export async function storeCopy(options: Options): Promise<number> {
  const { from, stateDir, configured } = await sourceOf(options);
  const to = options.to ?? configured;
  if (!isPostgresUrl(to))
    throw new FairleadError("usage", "The copy needs a postgres:// URL. Set `store` to one, or give it with --to.");
  const report = await withSpinner("Copying", copyStore({ from, to, stateDir }));
  printResult(options, report, () => linesOf(report, to === configured));
  for (const warning of report.warnings) warn(warning);
  for (const id of report.damaged)
    warn(`The chain of ${id} was already broken. It was copied as it is, and not woken.`);
  return EXIT.done;
}

export async function storeUnseal(options: Options): Promise<number> {
  const { from } = await sourceOf(options);
  const seal = unsealStore(from);
  printResult(options, { from, wasSealed: seal !== undefined }, () => [
    paragraph(
      seal
        ? `${shortPath(from)} can be used again. It has nothing of what was done in ${seal.destination} since ${seal.sealedAt}. Run nothing more there.`
        : `${shortPath(from)} is not sealed.`,
    ),
  ]);
  return EXIT.done;
}

/** A file in another project's state folder has its workspaces there. */
async function sourceOf({ config: file, from: given }: Options) {
  if (given?.includes("://")) throw new FairleadError("usage", "--from must be the path of a SQLite file.");
  const { store: configured, stateDir } = await locateStore({ cwd: process.cwd(), file });
  const from = resolve(given ?? (isAbsolute(configured) ? configured : join(stateDir, "fairlead.db")));
  return { from, configured, stateDir: basename(dirname(from)) === ".fairlead" ? dirname(from) : stateDir };
}

function linesOf(report: CopyReport, isConfigured: boolean): Line[] {
  const { from, to, machine, rows, waiting, woken, timers, tied, unattended, notes, logins } = report;
  const counts = Object.entries({ ...rows, notes, logins }).filter(([, count]) => count > 0);
  return [
    paragraph(`Copied ${plural(rows.trees ?? 0, "run")} from ${shortPath(from)} to ${to}, and checked every chain.`),
    ...counts.map(([table, count]) => `  ${table.padEnd(14)} ${count.toLocaleString("en-US")}`),
    paragraph(`Waiting: ${waiting}. Queued for the workers: ${plural(woken, "run")} and ${plural(timers, "timer")}.`),
    tied > 0 &&
      paragraph(`${plural(tied, "run")} used a workspace, and can go on only here, on ${escapeLine(machine)}.`),
    unattended > 0 &&
      paragraph(`No worker takes ${plural(unattended, "run")} started with flags. Use \`fairlead resume --all\`.`),
    paragraph(
      `The file is now sealed. ${isConfigured ? "Start" : "Set `store` to the URL, and start"} \`fairlead serve\` or \`fairlead worker\`.`,
    ),
  ];
}
