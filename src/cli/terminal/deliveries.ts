import { escapeLine } from "../../display/escape.ts";
import type { Delivery } from "../../runtime/triggers/views.ts";
import { formatAge, formatTime, joinFacts } from "./format.ts";
import { clip, table } from "./layout.ts";
import type { Line } from "./output.ts";
import { cyan, dim, green, red, yellow } from "./style.ts";

const STYLES = { pending: yellow, working: cyan, handled: green, ignored: dim, failed: red };

export const formatDeliveryStatus = ({ status }: Delivery) => STYLES[status](status);

/** Enough of the id to tell it from the others. */
const shortId = ({ id }: Delivery) => id.replace("delivery_", "").slice(0, 10);

export function deliveryTable(deliveries: readonly Delivery[]): Line {
  const rows = deliveries.map((delivery) => {
    const { trigger, receivedAt, run = "", type, key, reason, retryAt } = delivery;
    const what = joinFacts(type, key, retryAt && `again at ${formatTime(retryAt)}`, reason);
    return [
      shortId(delivery),
      trigger,
      formatDeliveryStatus(delivery),
      formatAge(receivedAt),
      run.slice(0, 14),
      escapeLine(what),
    ];
  });
  return table(
    ["DELIVERY", "TRIGGER", "STATUS", "CAME", "RUN", "EVENT"],
    rows,
    ([id, trigger, status, age, run, what = ""], columns) => [
      `${id}  ${status}`,
      `  ${clip(joinFacts(trigger, what), columns - 2)}`,
      `  ${dim(joinFacts(age, run))}`,
    ],
  );
}
