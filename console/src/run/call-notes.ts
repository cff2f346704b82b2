import { undelimit } from "../../../src/core/labels.ts";
import { shorten } from "../../../src/core/text.ts";
import { formatDuration } from "../../../src/display/duration.ts";
import { problemsIn } from "../../../src/display/plan.ts";
import { glance } from "../ui/glance.ts";
import { because, by, type Note } from "./notes.ts";
import type { CallEntry, WaitRecord } from "./timeline.ts";

function waitNote({ request, answer, at }: WaitRecord): Note[] {
  if (request.kind === "timer") return [];
  const asked =
    request.kind === "question"
      ? `Asked: ${request.question}`
      : request.kind === "approval"
        ? request.reason
        : "It waits for its client to repeat it.";
  if (!answer) return [{ tone: "warn", text: asked }];
  const { value } = answer;
  const who = `${by(answer.by)} after ${formatDuration(answer.at - at)}`;
  if (value.decision === "denied") return [{ tone: "plain", text: `Denied${who}${because(value.reason)}` }];
  if (value.decision === "approved") {
    const how =
      value.input !== undefined && "input" in request
        ? `, with changes. It had asked for ${glance(request.input)}`
        : "";
    return [{ tone: "plain", text: `Approved${value.standing ? " from now on" : ""}${who}${how}` }];
  }
  return request.kind === "question"
    ? [
        { tone: "plain", text: asked },
        { tone: "plain", text: `Answered${who}: ${glance(value.value)}` },
      ]
    : [];
}

export function notesOf({ tool, waits, notes, outcome, progress }: CallEntry): Note[] {
  const all = [...waits.flatMap(waitNote), ...notes];
  const wasDeniedByPerson = waits.at(-1)?.answer?.value.decision === "denied";
  if (outcome?.status === "ok")
    all.push(...problemsIn(tool, outcome.output).map((text): Note => ({ tone: "warn", text })));
  if (!outcome && progress) all.push({ tone: "plain", text: progress });
  if (outcome?.status === "ok") all.push(...(outcome.warnings ?? []).map((text): Note => ({ tone: "warn", text })));
  else if (outcome && !wasDeniedByPerson)
    all.unshift({
      tone: outcome.status === "error" ? "bad" : "plain",
      text: shorten(undelimit(outcome.message), 4000),
    });
  return all;
}
