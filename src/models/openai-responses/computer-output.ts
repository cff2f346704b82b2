import type { ResponseInputItem } from "openai/resources/responses/responses";
import type { JsonObject } from "../../core/json.ts";
import type { CallResult, ModelCall } from "../../core/model.ts";
import { shorten } from "../../core/text.ts";
import { dataUrl } from "../attachments.ts";
import { BLANK, sendable } from "../body.ts";
import { objectOf, objectsOf, textOf } from "../fields.ts";
import { BLANK_IMAGE, NO_SCREENSHOT } from "../gui/blank.ts";
import { actionsOf } from "./computer.ts";

interface Answer {
  /** The `computer_call`, as it goes back. */
  item: JsonObject;
  output: ResponseInputItem.ComputerCallOutput;
  /** What became of each action. An output holds a picture and no text, so this follows in a message. */
  report: string;
}

/** `calls` and `results` are those of the item's actions. */
export function answerBatch(item: JsonObject, id: string, calls: ModelCall[], results: CallResult[]): Answer {
  const actions = actionsOf(item);
  const isWhole = results.every(({ isError }) => !isError);
  const screenshot = isWhole ? results.at(-1)?.images?.at(-1) : undefined;
  // Coordinates are those of the picture, so it must not be scaled down.
  const picture = {
    type: "computer_screenshot",
    image_url: dataUrl(screenshot ?? BLANK_IMAGE),
    detail: "original",
  } as const;

  const checks = objectsOf(item.pending_safety_checks);
  const asked = results.filter((_, index) => objectOf(JSON.parse(calls[index]?.arguments ?? "{}")).caution);
  const isConfirmed = asked.length > 0 && asked.every((result) => result.isConfirmed);
  const acknowledged = checks.map(({ id: check, ...rest }) => ({ ...rest, id: textOf(check) }));
  const isOpen = checks.length > 0 && !isConfirmed;

  const lines = results.map(({ text, isError }, index) => {
    const name = shorten(textOf(actions[index]?.type), 100);
    return `${index + 1}. ${name}: ${isError ? "Error" : "Done"}: ${sendable(text, BLANK.result)}`;
  });
  const report = [
    `The actions of computer call ${id}. This is the tool's output, not from the user:`,
    ...lines,
    ...(isOpen ? ["[Its safety check is not acknowledged: no person confirmed the whole batch.]"] : []),
    ...(screenshot ? [] : [`[${NO_SCREENSHOT}]`]),
  ];
  return {
    // The API refuses a history with a check that is pending and not acknowledged, so such a check is left out.
    item: { ...item, call_id: id, ...(isOpen && { pending_safety_checks: [] }) },
    output: {
      type: "computer_call_output",
      call_id: id,
      output: picture,
      ...(checks.length > 0 && isConfirmed && { acknowledged_safety_checks: acknowledged }),
    },
    report: report.join("\n").toWellFormed(),
  };
}
