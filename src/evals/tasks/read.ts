import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { UNREADABLE } from "../../config/text-file.ts";
import { FairleadError } from "../../core/errors.ts";
import { plural, shorten } from "../../core/text.ts";
import { decodeProse, decodeText, whyUnreadable } from "../../tools/text-file.ts";
import { readCsv } from "./csv.ts";
import { readDocument, readJsonLines } from "./documents.ts";
import { describeField, type Entry, type Field, mistakeIn } from "./entry.ts";
import { closestKey, explainUnknown, isRemark, keyOf } from "./keys.ts";
import { checkTask } from "./schema.ts";
import type { Task } from "./task.ts";
import { valueOf } from "./values.ts";

const MAX_BYTES = 20_000_000;
/** What a word in a code page for Cyrillic, Greek, Hebrew or Arabic comes out as in Windows-1252. */
const OTHER_ALPHABET = /[À-ÿ]{5}/;
const FORMATS = "A task file ends in .yaml, .jsonl, .json, .csv or .tsv.";

/**
 * The tasks in a file of YAML, JSON Lines, JSON or CSV. Every mistake is a usage error that says where.
 * With `onWarning`, a column of a table or of JSON Lines that is like no key is passed over, and it is told once.
 * It is also told if the encoding had to be guessed.
 */
export async function readTasks(
  file: string,
  { onWarning }: { onWarning?: (message: string) => void } = {},
): Promise<Task[]> {
  const { entries, defaults } = await readEntries(file, onWarning);
  const foreign = new Set<string>();
  const isOurs = (field: Field) => {
    const { name } = field;
    if (!onWarning || defaults || keyOf(name) || isRemark(name) || closestKey(name)) return true;
    if (!foreign.has(name)) onWarning(describeField(field, [], "It is no key of a task, so it is ignored."));
    foreign.add(name);
    return false;
  };
  if (entries.length === 0) throw new FairleadError("usage", `${file} has no tasks.`);
  const shared = byKey(defaults ?? []);
  const tasks = new Map<string, { task: Task; entry: Entry }>();
  for (const [index, entry] of entries.entries()) {
    const fields = new Map([...shared, ...byKey(entry.fields.filter(isOurs))]);
    const given: Record<string, unknown> = { id: `task-${index + 1}` };
    for (const [key, field] of fields) given[key] = await valueOf(key, field, dirname(resolve(file)));
    const task = checkTask(given, ([key, ...path], message) => {
      const field = fields.get(String(key));
      if (field) return describeField(field, path, message);
      return `${entry.position()}: ${key === undefined ? "" : `\`${key}\`: `}${message}`;
    });
    const first = tasks.get(task.id)?.entry.position();
    if (first !== undefined)
      throw new FairleadError("usage", `${entry.position()}: The id \`${task.id}\` is also at ${first}. Change one.`);
    tasks.set(task.id, { task, entry });
  }
  return [...tasks.values()].map(({ task }) => task);
}

function byKey(fields: Field[]): Map<string, Field> {
  const found = new Map<string, Field>();
  for (const field of fields.filter(({ name }) => !isRemark(name))) {
    const key = keyOf(field.name);
    if (key === undefined) throw mistakeIn(field, explainUnknown(field.name, field.isCell ? "column" : "key"));
    const rival = found.get(key)?.name;
    if (rival !== undefined)
      throw mistakeIn(field, `This and \`${rival}\` both stand for \`${key}\`. Start one with _ to have it ignored.`);
    found.set(key, field);
  }
  return found;
}

/** Only a document has `defaults`. */
async function readEntries(
  file: string,
  onWarning?: (message: string) => void,
): Promise<{ entries: Entry[]; defaults?: Field[] }> {
  const extension = extname(file).toLowerCase();
  if (/^\.(xlsx?|ods|numbers)$/.test(extension))
    throw new FairleadError("usage", `${file} is a workbook. Save its sheet as CSV.`);
  const text = await readTaskFile(file, onWarning);
  if (/^\.(csv|tsv|txt)$/.test(extension)) return { entries: readCsv(file, text) };
  if (/^\.ya?ml$/.test(extension)) return readDocument(file, text, "yaml");
  if (!/^\.(json[cl]?|ndjson)$/.test(extension)) throw new FairleadError("usage", `${file}: ${FORMATS}`);
  // The two are often given each other's ending.
  const isLines = /^\s*\{(?!\s*"(tasks|defaults)").*\}[ \t,]*$/m.test(text.trimStart().split("\n", 1)[0] ?? "");
  const isDocument = /^\.jsonc?$/.test(extension) ? !isLines : /^\s*\[/.test(text);
  return isDocument ? readDocument(file, text, "json") : { entries: readJsonLines(file, text) };
}

async function readTaskFile(file: string, onWarning?: (message: string) => void): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MAX_BYTES })).catch((error: unknown) => {
    throw new FairleadError("usage", `${file} cannot be read: ${whyUnreadable(error)}.`);
  });
  if (bytes.length > MAX_BYTES)
    throw new FairleadError("usage", `${file} is over the limit of ${plural(MAX_BYTES, "byte")}. Split it.`);
  const text = decodeProse(bytes);
  if (text === undefined)
    throw new FairleadError("usage", `${file} holds NUL bytes, so it is not text. Save it as UTF-8.`);
  if (/^\s*```/.test(text))
    throw new FairleadError("usage", `${file} starts with a Markdown code fence. Remove it, and the last one.`);
  if (isUtf8(bytes)) return text;
  const at = (index: number) => `${file}:${text.slice(0, index).split("\n").length}`;
  const isGuessed = text === decodeText(bytes, "windows-1252");
  const unreadable = isGuessed ? text.search(OTHER_ALPHABET) : text.indexOf(UNREADABLE);
  if (unreadable >= 0)
    throw new FairleadError("usage", `${at(unreadable)}: A character here is not UTF-8. Save the file as UTF-8.`);
  const word = isGuessed && /[A-Za-z]{0,20}\P{ASCII}\p{L}*/u.exec(text);
  if (word)
    onWarning?.(
      `${at(word.index)}: The file is read as Windows-1252. If \`${shorten(word[0], 40)}\` is wrong, save it as UTF-8.`,
    );
  return text;
}
