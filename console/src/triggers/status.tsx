import type { Delivery } from "../../../src/server/client.ts";
import type { Tone } from "../ui/marks.tsx";

export const STATUSES: Record<Delivery["status"], [Tone, string]> = {
  pending: ["warn", "Pending"],
  working: ["info", "Working"],
  handled: ["good", "Handled"],
  ignored: ["plain", "Ignored"],
  failed: ["bad", "Failed"],
};

export function DeliveryStatus({ delivery }: { delivery: Delivery }) {
  const [tone, name] = STATUSES[delivery.status];
  return <span className={`badge dotted ${tone}`}>{name}</span>;
}

export function deliveriesRoute(trigger: string, status?: Delivery["status"]): string {
  return `/triggers?${new URLSearchParams({ tab: "deliveries", trigger, ...(status && { status }) }).toString()}`;
}
