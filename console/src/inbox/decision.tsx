import { Approval } from "./approval.tsx";
import type { DecisionProps } from "./deciding.ts";
import { Question } from "./question.tsx";
import { Unsettled } from "./unsettled.tsx";

export function Decision({ item, ...props }: DecisionProps) {
  if (item.kind === "approval") return <Approval item={item} {...props} />;
  return item.kind === "question" ? <Question item={item} {...props} /> : <Unsettled item={item} {...props} />;
}
