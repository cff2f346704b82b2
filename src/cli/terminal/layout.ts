import width from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import { escapeText } from "../../display/escape.ts";
import type { Line } from "./output.ts";
import { cyan, dim, MARKS } from "./style.ts";

const graphemes = new Intl.Segmenter();

/** Cuts unstyled text to a number of terminal columns. */
export function clip(text: string, columns: number): string {
  if (columns === Infinity || width(text) <= columns) return text;
  let kept = "";
  let used = 0;
  for (const { segment } of graphemes.segment(text)) {
    used += width(segment);
    if (used >= columns) break;
    kept += segment;
  }
  return columns > 0 ? `${kept}…` : "";
}

/** Text that wraps at words, and hangs under its lead. The text is escaped here; the lead must be safe already. */
export function paragraph(text: string, lead = "", style = (line: string) => line): Line {
  return (columns) => {
    const indent = " ".repeat(width(lead));
    const room = Math.max(10, columns - indent.length);
    const rows = escapeText(text)
      .split("\n")
      .flatMap((line) => (width(line) <= room ? line : wrapAnsi(line, room, { hard: true }).split("\n")));
    return rows.map((line, index) => (index === 0 ? lead : indent) + style(line)).join("\n");
  };
}

/** Exactly one row of the terminal. The detail gives way first, and then the title. All the parts must be safe. */
export function row(lead: string, title: string, detail = "", tail = ""): (columns: number) => string {
  return (columns) => {
    const available = columns - 1 - width(lead);
    const end = tail !== "" && width(tail) + 12 < available ? `  ${tail}` : "";
    const head = clip(title, available - width(end));
    const room = available - width(end) - width(head) - 1;
    return lead + head + (detail !== "" && room >= 6 ? ` ${dim(clip(detail, room))}` : "") + dim(end);
  };
}

/** A command to copy. It is never wrapped, since a line break would split it. */
export function commandLine(command: string, indent = "  "): Line {
  return indent + cyan(escapeText(command));
}

/** Pads each column but the last to its widest cell. */
export function align(rows: readonly (readonly string[])[]): string[][] {
  const widths = rows[0]?.map((_, index) => rows.reduce((most, cells) => Math.max(most, width(cells[index] ?? "")), 0));
  return rows.map((cells) =>
    cells.map((cell, index) =>
      index === cells.length - 1 ? cell : cell + " ".repeat((widths?.[index] ?? 0) - width(cell)),
    ),
  );
}

/**
 * A table whose last column is unstyled, and is clipped to fit.
 * Where the terminal is too narrow for that, each row is laid out by `stacked`, and there is no header.
 */
export function table(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  stacked: (cells: readonly string[], columns: number) => string[],
): Line {
  return (columns) => {
    const lines = align([header, ...rows]).map((cells) => ({
      lead: `${cells.slice(0, -1).join("  ")}  `,
      last: cells.at(-1) ?? "",
    }));
    const room = columns - 1 - width(lines[0]?.lead ?? "");
    if (room < 12) return rows.flatMap((cells) => stacked(cells, columns - 1)).join("\n");
    return lines
      .map(({ lead, last }, index) => (index === 0 ? dim(lead + last) : (lead + clip(last, room)).trimEnd()))
      .join("\n");
  };
}

/** Something that a command has done. */
export function doneLine(text: string): Line {
  return paragraph(text, `${MARKS.ok} `);
}
