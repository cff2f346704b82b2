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
