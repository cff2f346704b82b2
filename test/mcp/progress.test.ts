import { expect, test } from "vitest";
import { gated, httpOffice, stdioOffice } from "./support.ts";

test.each([
  ["newer, stdio", async () => stdioOffice()],
  ["older, HTTP", () => httpOffice("older")],
])("F24: progress is shown, and keeps a call going up to the cap (%s)", async (_, make) => {
  const office = await make();
  const { call } = await gated({ ...office.options, timeoutMs: 1200, maxTimeoutMs: 3500 });
  const shown: string[] = [];
  const onEvent = (event) => event.type === "progress.delta" && shown.push(event.text);
  const [finite, endless, quiet] = await Promise.all([
    call("grind", { steps: 10, stepMs: 150 }, { onEvent }),
    call("grind", { steps: 1000, stepMs: 150 }),
    call("grind", { steps: 1000, stepMs: 150, isQuiet: true }),
  ]);
  expect(finite.output).toBe("ground");
  expect(shown).toEqual(Array.from({ length: 10 }, (__, index) => `Grinding (${index + 1}/10)`));
  expect(endless).toMatchObject({ reason: expect.stringContaining("3.5 s"), unsettled: [{}] });
  expect(quiet).toMatchObject({ reason: expect.stringContaining("1.2 s"), unsettled: [{}] });
  await expect.poll(() => office.entries("cancelled").length, { timeout: 10_000 }).toBeGreaterThanOrEqual(2);
});
