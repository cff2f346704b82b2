export interface PatchLine {
  kind: "added" | "removed" | "same" | "hunk" | "header";
  text: string;
  /** Its number in the file before, and after. */
  before?: number;
  after?: number;
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** Every line of a unified diff. Hunks are counted out, so a line of content is never taken for a header. */
export function patchLines(patch: string): PatchLine[] {
  let [before, oldLeft, after, newLeft] = [0, 0, 0, 0];
  return patch
    .replace(/\n$/, "")
    .split("\n")
    .map((line): PatchLine => {
      const [mark, text] = [line[0], line.slice(1)];
      if (mark === "+" && newLeft > 0) {
        newLeft--;
        return { kind: "added", text, after: after++ };
      }
      if (mark === "-" && oldLeft > 0) {
        oldLeft--;
        return { kind: "removed", text, before: before++ };
      }
      if (mark === " " && oldLeft > 0 && newLeft > 0) {
        [oldLeft, newLeft] = [oldLeft - 1, newLeft - 1];
        return { kind: "same", text, before: before++, after: after++ };
      }
      const hunk = HUNK.exec(line);
      if (!hunk) return { kind: "header", text: line };
      [before, oldLeft, after, newLeft] = [
        Number(hunk[1]),
        Number(hunk[2] ?? 1),
        Number(hunk[3]),
        Number(hunk[4] ?? 1),
      ];
      return { kind: "hunk", text: line };
    });
}

export function isPatch(text: string): boolean {
  return new RegExp(HUNK.source, "m").test(text);
}
