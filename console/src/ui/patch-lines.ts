export interface PatchLine {
  kind: "added" | "removed" | "same" | "hunk" | "header" | "file";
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

/** Puts each file's name in place of the headers that only repeat it. Those that say more, such as a mode, stay. */
export function withFileNames(lines: PatchLine[]): PatchLine[] {
  const header = (index: number, start: string) =>
    lines[index]?.kind === "header" && lines[index].text.startsWith(start) ? lines[index].text : undefined;
  const tidy: PatchLine[] = [];
  for (let index = 0; index < lines.length; index++) {
    const [from, to] = [header(index, "--- "), header(index + 1, "+++ ")];
    if (from === undefined || to === undefined) {
      tidy.push(...lines.slice(index, index + 1));
      continue;
    }
    const modes: PatchLine[] = [];
    while (
      tidy.at(-1)?.kind === "header" &&
      /^(index \w+\.\.|(old|new|new file|deleted file) mode \d+$)/.test(tidy.at(-1)?.text ?? "")
    )
      modes.unshift(...tidy.splice(-1));
    if (tidy.at(-1)?.kind === "header" && tidy.at(-1)?.text.startsWith("diff --git ")) tidy.pop();
    const names = [from, to].map((line) => line.slice(4).replace(/^[ab]\//, "")).filter((name) => name !== "/dev/null");
    const change = from === "--- /dev/null" ? " (new)" : to === "+++ /dev/null" ? " (deleted)" : "";
    tidy.push(
      { kind: "file", text: [...new Set(names)].join(" → ") + change },
      ...modes.filter(({ text }) => !/^index |file mode 100644$/.test(text)),
    );
    index++;
  }
  return tidy;
}

export function isPatch(text: string): boolean {
  return new RegExp(HUNK.source, "m").test(text);
}
