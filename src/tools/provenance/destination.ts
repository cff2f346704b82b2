import { FairleadError } from "../../core/errors.ts";
import { isJsonObject, type Json } from "../../core/json.ts";
import { checkTemplate, fillTemplate, hasReference, referencesIn, valueAt } from "../templates.ts";

/** A value that holds one of these could stand for more of a destination than its place in the template. */
const ESCAPES = /[\s,;<>@?#%\\]|(^|\/)\.\.(\/|$)/;

/** Throws a usage error unless the text is an argument's path, or a template over the input. */
export function checkDestination(written: unknown): void {
  if (typeof written === "string" && hasReference(written)) return checkTemplate(written, ["input"]);
  if (typeof written === "string" && /^[^\s.{}[\]/:]+(\.[^\s.{}[\]/:]+)*$/.test(written)) return;
  throw new FairleadError(
    "usage",
    'It must be the path of an argument, as in "to", a template, as in "{{input.owner}}/{{input.repo}}", or a list.',
  );
}

/** All that the paths and templates name. An absent argument adds nothing. Throws at anything else that is not text. */
export function destinationsIn(written: readonly string[], input: Json): string[] {
  return written.flatMap((each) => {
    if (hasReference(each)) return filled(each, input);
    const [argument = "", ...steps] = each.split(".");
    return textsAt(valueAt(input, [argument]) ?? [], steps);
  });
}

/** A path goes through every item of a list, so that no recipient is missed. */
function textsAt(value: Json, steps: readonly string[]): string[] {
  const [step, ...rest] = steps;
  if (Array.isArray(value)) return value.flatMap((item) => textsAt(needed(item, step), steps));
  if (step === undefined && typeof value === "string") return [value];
  if (step === undefined || !isJsonObject(value)) throw new Error("A destination is not text.");
  return textsAt(valueAt(value, [step]) ?? [], rest);
}

/** An item of a list that lacks the field may name its recipient in some other way. */
function needed(item: Json, step: string | undefined): Json {
  if (step !== undefined && isJsonObject(item) && (valueAt(item, [step]) ?? null) === null)
    throw new Error(`An item has no \`${step}\`.`);
  return item;
}

function filled(template: string, input: Json): string[] {
  const values = referencesIn(template).map((steps) => valueAt({ input }, steps) ?? null);
  if (values.every((value) => value === null)) return [];
  if (/^\{\{[^{}]+\}\}$/.test(template)) return textsAt(values, []);
  // Up to the first slash a destination names a host or an owner, which a slash in a value would end early.
  const inHost = referencesIn(template.replace("://", "").split("/")[0] ?? "").length;
  const isPlain = (value: Json, index: number) =>
    typeof value === "string" && value !== "" && !ESCAPES.test(value) && !(index < inHost && value.includes("/"));
  if (!values.every(isPlain)) throw new Error("A part of a destination is not a plain name.");
  return textsAt(fillTemplate(template, { input }), []);
}
