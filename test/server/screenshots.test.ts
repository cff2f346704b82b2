import { expect, test } from "vitest";
import { spy } from "../support/runs.ts";
import { desk, refusal, REST } from "./api-support.ts";

const png = (bytes) =>
  Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(bytes - 8)]).toString("base64");
const picture = { mediaType: "image/png", data: png(100), target: { x: 1, y: 2, width: 30, height: 40 } };

test("a screenshot is served apart from its wait, and an approval holds when the picture changes", async () => {
  let screenshot = { ...picture, data: png(5_000_000) };
  const click = spy({ preview: () => ({ text: "The Pay button", screenshot }) });
  const { ann, dana, runtime } = await desk({ tools: { click } });
  const run = await ann.start({ prompt: "click", ...REST });
  const [wait] = run.waits;
  expect(wait).toMatchObject({ preview: "The Pay button", hasScreenshot: true });
  expect(JSON.stringify([run, await dana.inbox()]).length).toBeLessThan(5000);
  const first = screenshot;
  screenshot = picture;
  expect([(await dana.approve(wait.id, REST)).status, click.inputs.length]).toEqual(["done", 1]);
  expect(await dana.screenshot(wait.id)).toEqual(first);
  expect((await runtime.internals.host.store.verify(run.id)).damage).toBeUndefined();
});

test.each([
  ["an SVG", { ...picture, mediaType: "image/svg+xml" }, /`mediaType` must be/],
  ["a PNG that says it is a JPEG", { ...picture, mediaType: "image/jpeg" }, /is not image\/jpeg/],
  ["a data URL", { ...picture, data: `data:image/png;base64,${picture.data}` }, /must be base64/],
  ["padding in the middle", { ...picture, data: picture.data + picture.data }, /must be base64/],
  ["one byte too many", { ...picture, data: png(5_000_001) }, /over 5 MB/],
  ["half a target", { ...picture, target: { x: 1, y: 2 } }, /`target` must/],
  ["bare text", picture.data, /must be an object/],
])("%s is dropped with a warning, and the call still asks", async (_, screenshot, problem) => {
  const { ann } = await desk({ tools: { click: spy({ preview: () => ({ text: "Pay", screenshot }) }) } });
  const { waits, warnings } = await ann.start({ prompt: "click", ...REST });
  expect([waits[0].preview, waits[0].hasScreenshot, warnings]).toEqual([
    "Pay",
    undefined,
    [expect.stringMatching(problem)],
  ]);
  await expect(ann.screenshot(waits[0].id)).rejects.toMatchObject(refusal(404, "not_found", /screenshot/));
});
