import { FairleadError } from "../../core/errors.ts";
import { plural } from "../../core/text.ts";
import type { OwedNotification } from "../../runtime/notifications/debts.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import type { GlobalOptions } from "../options.ts";
import { findStore, withStore } from "../store.ts";
import { paragraph } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { dim } from "../terminal/style.ts";

type Options = GlobalOptions & { all?: boolean };

export function listNotifications(options: GlobalOptions): Promise<number> {
  return withStore(options, async (runtime) => {
    const owed = await runtime.notifications.list();
    printResult(options, owed, () => (owed.length === 0 ? ["No notification is owed."] : owed.flatMap(linesOf)));
    return EXIT.done;
  });
}

export async function resendNotifications(options: Options, given: string[]): Promise<number> {
  const ids = chosen(options, given);
  const { runtimeOptions } = await configFor({ config: options.config });
  return withRuntime({ ...runtimeOptions, store: await findStore(options) }, async ({ notifications }) => {
    const tried = new Set((await notifications.resend(ids)).map(({ id }) => id));
    await notifications.close();
    const owed = (await notifications.list()).filter(({ id }) => tried.has(id));
    for (const { id } of owed) tried.delete(id);
    printResult(options, { sent: [...tried], owed }, () => [
      `Sent ${plural(tried.size, "notification")}.`,
      ...owed.flatMap(linesOf),
    ]);
    return owed.length === 0 ? EXIT.done : EXIT.failed;
  });
}

export function dropNotifications(options: Options, given: string[]): Promise<number> {
  const ids = chosen(options, given);
  return withStore(options, async (runtime) => {
    const dropped = await runtime.notifications.drop(ids);
    printResult(options, dropped, () => [`Dropped ${plural(dropped.length, "notification")}.`]);
    return EXIT.done;
  });
}

function chosen({ all = false }: Options, ids: string[]): string[] | undefined {
  if (ids.length > 0 === all) throw new FairleadError("usage", "Give ids, or pass --all, and not both.");
  return all ? undefined : ids;
}

function linesOf({ id, name, run, status, failures, error, nextTryAt }: OwedNotification): Line[] {
  const standing = nextTryAt === undefined ? "Given up" : `Due at ${nextTryAt}`;
  return [
    paragraph(`${id} to ${name}: ${run} ${status}`),
    paragraph(`${standing}${failures > 0 ? `, after ${plural(failures, "failure")}. ${error ?? ""}` : "."}`, "  ", dim),
  ];
}
