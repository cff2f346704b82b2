import { CircleHelp, Hand, type LucideIcon, TriangleAlert } from "lucide-react";
import { shorten } from "../../../src/core/text.ts";
import { escapeLine } from "../../../src/display/escape.ts";
import { summaryIn } from "../../../src/display/plan.ts";
import type { InboxItem } from "../../../src/server/client.ts";
import { glance } from "../ui/glance.ts";
import type { Tone } from "../ui/marks.tsx";

interface Summary {
  icon: LucideIcon;
  tone: Tone;
  /** Of its kind. */
  name: string;
  title: string;
  detail: string;
}

export function summaryOf(item: InboxItem): Summary {
  if (item.kind === "question") {
    const detail = escapeLine(shorten(item.wait.question, 200)).replaceAll("`", "");
    return { icon: CircleHelp, tone: "info", name: "Question", title: `${item.origin.at(-1)} asks`, detail };
  }
  const { tool, input } = item.kind === "approval" ? item.wait : item.call;
  const plan = summaryIn(tool, input);
  const call = { title: plan ? "Plan" : escapeLine(tool), detail: plan ?? (glance(input) || item.run.title) };
  return item.kind === "approval"
    ? { icon: Hand, tone: "warn", name: "Needs approval", ...call }
    : { icon: TriangleAlert, tone: "bad", name: "Unknown outcome", ...call };
}
