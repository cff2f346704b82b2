import { figure, median } from "./figures.ts";

export interface Target {
  goal: string;
  isMet: boolean;
  found: string;
}

/** What a measurement adds to the report. */
export interface Section {
  markdown: string;
  targets: Target[];
  /** Contenders that broke, which is not the same as being slow. */
  failures: string[];
  /** Every sample, for the JSON. */
  data: unknown;
}

export function table(header: string[], rows: (string | number)[][]): string {
  const line = (cells: (string | number)[]) =>
    `| ${header.map((_, column) => String(cells[column] ?? "").replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

export const paragraphs = (...parts: string[]) => parts.filter(Boolean).join("\n\n");

export const targetLine = ({ goal, isMet, found }: Target) => `- ${isMet ? "met" : "MISSED"}: ${goal}: ${found}`;

/** Judges the median. With no values, the target is missed. */
export function judge(goal: string, values: number[], unit: string, isMet: (value: number) => boolean): Target {
  if (values.length === 0) return { goal, isMet: false, found: "no figure" };
  return { goal, isMet: isMet(median(values)), found: figure(median(values)) + unit };
}
