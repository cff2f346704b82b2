import type { Delivery } from "../../../src/server/client.ts";
import { Badge, type Tone } from "../ui/marks.tsx";

export const STATUSES: Record<Delivery["status"], [Tone, string]> = {
  pending: ["warn", "Pending"],
  working: ["info", "Working"],
  handled: ["good", "Handled"],
  ignored: ["plain", "Ignored"],
  failed: ["bad", "Failed"],
};

export function DeliveryStatus({ delivery }: { delivery: Delivery }) {
  const [tone, name] = STATUSES[delivery.status];
  return (
    <Badge tone={tone} isDotted>
      {name}
    </Badge>
  );
}

export function deliveriesRoute(trigger: string, status?: Delivery["status"]): string {
  return `/triggers?${new URLSearchParams({ tab: "deliveries", trigger, ...(status && { status }) }).toString()}`;
}
