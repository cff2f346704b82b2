import { canonical, type Json, type JsonObject } from "../../core/json.ts";
import { parseExactJson } from "../../core/schema/arguments.ts";
import { validator } from "../../core/schema/schema.ts";
import { escapeLine } from "../../display/escape.ts";
import type { Field } from "../../display/fields.ts";
import { previewText } from "./format.ts";
import { paragraph } from "./layout.ts";
import { stderr } from "./output.ts";
import { askText, choose } from "./prompts.ts";
import { MARKS } from "./style.ts";

/** With no `value` the field was skipped. `undefined` means that the person backed out. */
type Entry = { value?: Json } | undefined;

const SKIP = "skip";
const DONE = "done";

/** Asks for each field until it fits its schema. `undefined` means that the person backed out. */
export async function askForm(fields: readonly Field[]): Promise<JsonObject | undefined> {
  const answers: [string, Json][] = [];
  for (const field of fields) {
    const entry = await askUntilValid(field);
    if (!entry) return undefined;
    if (entry.value !== undefined) answers.push([field.name, entry.value]);
  }
  return Object.fromEntries(answers);
}

async function askUntilValid(field: Field): Promise<Entry> {
  const ask = { text: askTyped, number: askTyped, choice: askChoice, list: askList }[field.kind];
  const message = `${field.name}${maySkip(field) ? " (optional)" : ""}${field.about ? `: ${field.about}` : ""}`;
  for (;;) {
    const entry = await ask(field, previewText(message));
    if (entry?.value === undefined) return entry;
    const { problem } = await validator(field.schema)(entry.value);
    if (problem === undefined) return entry;
    stderr.print([paragraph(`That does not fit: ${problem}.`, `${MARKS.failed} `)]);
  }
}

/** Whoever asks may fill a default in, so leaving such a field out would not mean "nothing". */
function maySkip({ isRequired, schema }: Field): boolean {
  return !isRequired && schema.default === undefined;
}

async function askTyped(field: Field, message: string): Promise<Entry> {
  const { kind, schema } = field;
  const read = (text: string): Entry => {
    if (text === "" && maySkip(field)) return {};
    if (kind === "text") return { value: text };
    const parsed = parseExactJson(text);
    return parsed.problem === undefined && typeof parsed.value === "number" ? { value: parsed.value } : undefined;
  };
  const preset = typeof schema.default === "string" || typeof schema.default === "number" ? String(schema.default) : "";
  const check = (text: string) => (read(text) ? undefined : "It must be a number.");
  const text = await askText(message, { initialValue: escapeLine(preset), check });
  if (text === undefined) return undefined;
  return read(text === escapeLine(preset) ? preset : text);
}

async function askChoice(field: Field, message: string): Promise<Entry> {
  const { choices, schema } = field;
  const options = choices.map(({ label }, index) => ({ value: String(index), label: escapeLine(label) }));
  if (maySkip(field)) options.push({ value: SKIP, label: "(skip)" });
  const preset = choices.findIndex(({ value }) => canonical(value) === canonical(schema.default ?? null));
  const chosen = await choose(message, options, maySkip(field) ? SKIP : String(Math.max(0, preset)));
  return chosen === undefined ? undefined : { value: choices[Number(chosen)]?.value };
}

/** Choosing an item ticks it, or takes its tick away. */
async function askList(field: Field, message: string): Promise<Entry> {
  const { choices, schema } = field;
  const presets = new Set(Array.isArray(schema.default) ? schema.default.map(canonical) : []);
  const ticks = choices.map(({ value }) => presets.has(canonical(value)));
  for (;;) {
    const options = choices.map(({ label }, index) => ({
      value: String(index),
      label: `[${ticks[index] ? "x" : " "}] ${escapeLine(label)}`,
    }));
    const chosen = await choose(message, [...options, { value: DONE, label: "(done)" }], DONE);
    if (chosen === undefined) return undefined;
    if (chosen === DONE) break;
    ticks[Number(chosen)] = !ticks[Number(chosen)];
  }
  const value = choices.filter((_, index) => ticks[index]).map((choice) => choice.value);
  return value.length === 0 && maySkip(field) ? {} : { value };
}
