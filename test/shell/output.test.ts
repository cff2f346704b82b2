import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Excerpt, Frame } from "../../src/tools/shell/output.ts";
import { readRemarks, readReport } from "../../src/tools/shell/protocol.ts";

const chunksOf = (...units) => fc.array(fc.string({ unit: fc.constantFrom(...units) }), { maxLength: 20 });

test("an excerpt is the head and the tail, wherever the chunks end", async () => {
  await fc.assert(
    fc.property(chunksOf("a", "b", "c"), (chunks) => {
      const [excerpt, all] = [new Excerpt(12), chunks.join("")];
      for (const chunk of chunks) excerpt.add(Buffer.from(chunk));
      expect(excerpt.omittedBytes).toBe(Math.max(0, all.length - 12));
      expect(excerpt.text().replace(/\n.*\n/, "")).toBe(all.length > 12 ? all.slice(0, 6) + all.slice(-6) : all);
    }),
    { seed: 34, numRuns: 500 },
  );
});

test("a frame splits at the first marker, wherever the chunks end", async () => {
  await fc.assert(
    fc.property(chunksOf("a", "b"), (chunks) => {
      let [before, after] = ["", undefined];
      const frame = new Frame("abba", (chunk) => (before += chunk.toString()));
      for (const chunk of chunks)
        after = after === undefined ? frame.add(Buffer.from(chunk))?.toString() : after + chunk;
      frame.flush();
      const [, head, tail] = /^(.*?)(?:abba(.*))?$/.exec(chunks.join(""));
      expect([before, after]).toEqual([head, tail]);
    }),
    { seed: 34, numRuns: 500 },
  );
});

test("a report is read only when whole, in any folder, and apart from what the sandbox says", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.nat(255), fc.nat(), (name, exitCode, cut) => {
      const folder = `/${name.replaceAll("\0", "")}`;
      const whole = ["said\nMARK", exitCode, folder, "[1]+  7 Running   a\n      8       | b &\n", ""].join("\0");
      expect(readReport(whole.slice(0, cut % whole.length), "MARK")).toBeUndefined();
      const { report, around } = readReport(`${whole}\0ended 1\0`, "MARK");
      expect(report).toEqual({ exitCode, folder, jobs: [{ pid: 7, command: "a | b" }] });
      expect(readRemarks(around)).toBe("said");
    }),
    { seed: 34 },
  );
});
