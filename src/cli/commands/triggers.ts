import type { DeliveryStatus } from "../../core/delivery.ts";
import { escapeLine, escapeText, showJson } from "../../display/escape.ts";
import type { TriggerInfo } from "../../runtime/triggers/views.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import type { GlobalOptions } from "../options.ts";
import { findStore, withStore } from "../store.ts";
import { deliveryTable, formatDeliveryStatus } from "../terminal/deliveries.ts";
import { formatTime, joinFacts } from "../terminal/format.ts";
import { paragraph } from "../terminal/layout.ts";
import { type Line, printResult } from "../terminal/output.ts";
import { bold, dim, red } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";

const RECENT = 10;

export async function listTriggers(options: GlobalOptions): Promise<number> {
  const { runtimeOptions, unservable } = await configFor({ config: options.config });
  for (const problem of unservable) warn(problem);
  const { agents, triggers: given } = runtimeOptions;
  return withRuntime({ agents, triggers: given, store: await findStore(options) }, async ({ triggers }) => {
    const [all, deliveries] = [await triggers.list(), await triggers.deliveries({ limit: RECENT })];
    printResult(options, { triggers: all, deliveries }, () => [
      ...(all.length === 0 ? ["The config has no `triggers`."] : all.flatMap(linesOf)),
      deliveries.length > 0 && "",
      deliveries.length > 0 && deliveryTable(deliveries),
    ]);
    return EXIT.done;
  });
}

export function listDeliveries(
  options: GlobalOptions & { status?: DeliveryStatus; limit?: number },
  trigger: string | undefined,
): Promise<number> {
  const { status, limit = 20 } = options;
  return withStore(options, async ({ triggers }) => {
    const deliveries = await triggers.deliveries({ trigger, status, limit });
    const none = `No ${status ? `${status} ` : ""}event${trigger ? ` of \`${escapeLine(trigger)}\`` : ""} is in the store.`;
    printResult(options, deliveries, () => [deliveries.length > 0 ? deliveryTable(deliveries) : none]);
    return EXIT.done;
  });
}

export function showDelivery(options: GlobalOptions, id: string): Promise<number> {
  return withStore(options, async ({ triggers }) => {
    const delivery = await triggers.delivery(id);
    const { trigger, eventId, type, sender, key, run, reason, failures, receivedAt, retryAt, text, payload } = delivery;
    const times = { came: formatTime(receivedAt), again: retryAt && formatTime(retryAt) };
    const facts = {
      trigger,
      event: eventId,
      type,
      sender,
      key,
      ...times,
      run,
      failures: failures > 0 && String(failures),
      reason,
    };
    printResult(options, delivery, () => [
      `${bold(delivery.id)}  ${formatDeliveryStatus(delivery)}`,
      ...Object.entries(facts).map(([name, value]) => value && paragraph(value, `  ${dim(name.padEnd(9))}`)),
      text !== undefined && `\n${escapeText(text)}`,
      payload !== undefined && `\n${showJson(payload, 2)}`,
    ]);
    return EXIT.done;
  });
}

function linesOf(trigger: TriggerInfo): Line[] {
  const { name, source, agent, principal, schedule, path, resource, pending, working, failed } = trigger;
  const from = schedule
    ? `${schedule.cron ?? `once, at ${schedule.at}`} (${schedule.timezone})`
    : joinFacts(
        source !== "webhook" && source,
        path && `POST ${path}`,
        resource && escapeLine(`${resource.uri} of ${resource.server}`),
      );
  const counts = joinFacts(
    pending > 0 && `${pending} pending`,
    working > 0 && `${working} working`,
    failed > 0 && red(`${failed} failed`),
  );
  const next = schedule?.next.map((time) => inZone(time, schedule.timezone)).join(", ");
  return [
    [bold(name), counts].filter(Boolean).join("  "),
    paragraph(joinFacts(from, `agent ${agent}`, `as ${principal}`), "  "),
    schedule && paragraph(next || "never again", `  ${dim("next")} `),
  ];
}

/** As `2027-01-05 09:00`, with the seconds if there are any. */
function inZone(time: string, timeZone: string): string {
  return new Date(time).toLocaleString("sv-SE", { timeZone }).replace(/:00$/, "");
}
