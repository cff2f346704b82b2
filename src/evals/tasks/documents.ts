import { parseJson } from "../../config/parse-json.ts";
import { parseYaml } from "../../config/parse-yaml.ts";
import { type Path, Source } from "../../config/source.ts";
import type { FairleadError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { suggest } from "../../core/text.ts";
import type { Entry, Field } from "./entry.ts";
import { isRemark } from "./keys.ts";

const SECTIONS = ["tasks", "defaults"];

/** A task file, or the part of one that starts after so many lines. */
class TaskSource extends Source {
  linesBefore = 0;

  override position(offset: number): string {
    return super.position(offset).replace(/\d+(?=:\d+$)/, (line) => String(Number(line) + this.linesBefore));
  }

  override mistakeAt(offset: number, message: string): FairleadError {
    return super.mistakeAt(offset, message.replace(/^The config/, "The text"));
  }
}

/** A list of tasks, or `tasks` with the `defaults` that they share. */
export function readDocument(
  file: string,
  text: string,
  format: "yaml" | "json",
): { entries: Entry[]; defaults: Field[] } {
  const source = new TaskSource(file, text);
  const value = (format === "yaml" ? parseYaml(source) : parseJson(source)) ?? [];
  const entriesAt = (list: unknown, path: Path) => {
    if (!Array.isArray(list)) throw source.mistake(path, "Expected a list of tasks, each with a `prompt`.");
    return list.flatMap((item, index) => (item === null ? [] : entryAt(source, item, [...path, index])));
  };
  if (!isRecord(value)) return { entries: entriesAt(value, []), defaults: [] };

  const keys = Object.keys(value).filter((key) => !isRemark(key));
  const stray = keys.find((key) => !SECTIONS.includes(key.toLowerCase()));
  if (stray !== undefined) {
    const problem = `A task file is a list of tasks, or has them under \`tasks\`.${suggest(stray, SECTIONS)}`;
    throw source.mistake([stray], problem);
  }
  const [tasks = "tasks", defaults = "defaults"] = SECTIONS.map((name) =>
    keys.find((key) => key.toLowerCase() === name),
  );
  return {
    entries: entriesAt(value[tasks] ?? [], [tasks]),
    defaults: entryAt(source, value[defaults] ?? {}, [defaults]).fields,
  };
}

export function readJsonLines(file: string, text: string): Entry[] {
  return text.split("\n").flatMap((line, index) => {
    const source = Object.assign(new TaskSource(file, line.replace(/^\uFEFF/, "").replace(/,?\s*$/, "")), {
      linesBefore: index,
    });
    const value = parseJson(source);
    return value === undefined ? [] : entryAt(source, value, []);
  });
}

function entryAt(source: Source, value: unknown, at: Path): Entry {
  if (typeof value === "string" && value.includes("\u00A0"))
    throw source.mistake(at, "There is a no-break space here. Type a plain one in its place.");
  if (!isRecord(value)) throw source.mistake(at, "Expected an object with keys such as `prompt` and `expect`.");
  const fields = Object.entries(value).map(([name, given]) => ({
    name,
    value: given,
    position: (path: Path) => source.position(source.offsetOf([...at, name, ...path])),
    spelling: (path: Path) => source.placeOf([...at, name, ...path])?.spelling,
  }));
  return {
    fields: fields.filter(({ value: given }) => given !== null && given !== ""),
    position: () => source.position(source.offsetOf(at)),
  };
}
