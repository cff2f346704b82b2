import Papa from "papaparse";
import { FairleadError } from "../../core/errors.ts";
import { shorten } from "../../core/text.ts";
import type { Entry } from "./entry.ts";
import { closestKey, explainUnknown, isRemark, keyOf } from "./keys.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** How many lines of titles and empty rows may come before the header. */
const MAX_PREAMBLE = 100;

interface Row {
  cells: string[];
  line: number;
}

/** A table as a spreadsheet saves it. Its header is the line that names most keys, under whichever delimiter. */
export function readCsv(file: string, text: string): Entry[] {
  const mistake = (line: number, message: string) => new FairleadError("usage", `${file}:${line}: ${message}`);
  const lines = text.split("\n");
  const header = findHeader(lines);
  if (!header) throw mistake(1, "No row names the columns. The first should, as in: id,prompt,expect");
  const { cells: names, line: first, delimiter } = header;
  const unknown = names.find((name) => name !== "" && !keyOf(name) && !isRemark(name) && closestKey(name));
  if (unknown !== undefined) throw mistake(first, `\`${shorten(unknown, 80)}\`: ${explainUnknown(unknown, "column")}`);
  const width = names.findLastIndex((name) => name !== "") + 1;
  const leading = names.findIndex((name) => name !== "");

  const rows = parseRows(lines.slice(first).join("\n"), delimiter, first + 1, mistake);
  const isHeaderAgain = (cells: string[]) => names.every((name, index) => name === (cells[index] ?? ""));
  return rows
    .filter(({ cells }) => cells.slice(leading).some((cell) => cell !== "") && !isHeaderAgain(cells))
    .map(({ cells, line }) => {
      // An unnamed column before the others holds a data frame's row numbers.
      const stray = cells.findIndex((cell, index) => cell !== "" && index > leading && !names[index]);
      if (stray >= 0) {
        const fix =
          stray < width ? "Name its column." : `Put quotes round a cell that holds ${JSON.stringify(delimiter)}.`;
        throw mistake(line, `Cell ${stray + 1} of this row is under no heading. ${fix}`);
      }
      const position = () => `${file}:${line}`;
      const fields = names.map((name, index) => ({ name, value: cells[index] ?? "", isCell: true, position }));
      return { position, fields: fields.filter(({ name, value }) => name !== "" && value !== "") };
    });
}

function findHeader(lines: string[]): (Row & { delimiter: string }) | undefined {
  let best: (Row & { delimiter: string; score: number }) | undefined;
  for (const [index, text] of lines.slice(0, MAX_PREAMBLE).entries()) {
    for (const delimiter of DELIMITERS) {
      const [cells = []] = Papa.parse<string[]>(withoutPadding(text.slice(0, 10_000), delimiter), { delimiter }).data;
      const names = cells.map(tidy);
      const known = new Set(names.map(keyOf).filter(Boolean)).size;
      const isHeader = known >= 2 && names.some((name) => keyOf(name) === "prompt");
      if (isHeader) return { cells: names, line: index + 1, delimiter };
      // Failing that, the likeliest row gets the error that names its misspelt column.
      const score = 2 * known + names.filter((name) => name.length > 2 && name.length < 30 && closestKey(name)).length;
      if (score > (best?.score ?? 1)) best = { cells: names, line: index + 1, delimiter, score };
    }
  }
  return best;
}

function parseRows(
  text: string,
  delimiter: string,
  firstLine: number,
  mistake: (line: number, message: string) => Error,
): Row[] {
  const rows: Row[] = [];
  let line = firstLine;
  Papa.parse<string[]>(withoutPadding(text, delimiter), {
    delimiter,
    newline: "\n",
    step({ data, errors }) {
      if (errors.length > 0)
        throw mistake(line, 'A quoted cell in this row is not closed, or holds a " that is not doubled.');
      rows.push({ cells: data.map(tidy), line });
      line += 1 + data.reduce((sum, cell) => sum + cell.split("\n").length - 1, 0);
    },
  });
  return rows;
}

/** People type `a, "b, c"`, where the quote is meant to open the cell. Quoted cells are passed over whole. */
function withoutPadding(text: string, delimiter: string): string {
  const cell = new RegExp(`(?<=^|[\\n${delimiter}]) *("[^"]*(?:""[^"]*)*")(?= *(?:$|[\\n${delimiter}])) *`, "g");
  return text.replace(cell, "$1");
}

function tidy(cell: string): string {
  return cell.replace(/^[\s\u200B]+/, "").trimEnd();
}
