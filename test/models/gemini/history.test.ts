import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { JsonObject, ModelRequest } from "../../../src/index.ts";
import { fakeAnthropic, fakeGemini } from "../../../src/testing/fakes/index.ts";
import { ask, HELLO, recorder, runOn, runtimeOn, storeFile } from "../harness.ts";
import { chunk, gemini, partsOf, PDF, PNG } from "./support.ts";

const NO_SIGNATURE = "skip_thought_signature_validator";
const TWO_CALLS = { reasoning: "plan", text: "Looking", calls: [{ tool: "look" }, { tool: "look" }] };
const signaturesIn = (text = "") => [...text.matchAll(/"thoughtSignature":"([^"]*)"/g)].map(([, value]) => value);

test("F4: signatures return on their own parts after a restart, and go to no other model or server", async () => {
  await using fake = await fakeGemini([TWO_CALLS, { reasoning: "so", text: "Found" }, "Again", "Other", "Back"]);
  await using elsewhere = await fakeGemini(() => "Elsewhere");
  const parts = { tools: { look: recorder().tool }, store: storeFile() };
  const { id } = await runOn(fake, parts);
  const send = async (server: typeof fake, model: string) => {
    await using runtime = await runtimeOn(server, { ...parts, model });
    expect((await runtime.send(id, "More")).status).toBe("done");
    return signaturesIn(server.requests.at(-1)?.text);
  };

  const issued = await send(fake, "fake/x");
  const [, first, , second] = partsOf(fake);
  expect(first?.map((part) => Object.keys(part))).toEqual([
    ["text"],
    ["thoughtSignature", "functionCall"],
    ["functionCall"],
  ]);
  expect(second).toEqual([{ text: "Found" }, { text: "", thoughtSignature: issued[1] }]);
  expect(await send(fake, "fake/y")).toEqual([NO_SIGNATURE]);
  expect(await send(fake, "fake/x")).toEqual(issued);
  expect(await send(elsewhere, "fake/x")).toEqual([NO_SIGNATURE]);
  expect([...fake.refusals, ...elsewhere.refusals]).toEqual([]);
});

test("a history that Claude began is accepted, without its ids or its thinking", async () => {
  await using claude = await fakeAnthropic([TWO_CALLS, "Found"]);
  await using fake = await fakeGemini(() => "Carried on");
  const parts = { tools: { look: recorder().tool }, store: storeFile() };
  const { id } = await runOn(claude, parts);
  await using runtime = await runtimeOn(fake, parts);
  expect((await runtime.send(id, "More")).text).toBe("Carried on");
  const functionCall = { name: "look", args: {} };
  expect(partsOf(fake)[1]).toEqual([
    { text: "Looking" },
    { functionCall, thoughtSignature: NO_SIGNATURE },
    { functionCall },
  ]);
});

test("signed turns that outlive a compaction are accepted", async () => {
  let steps = 0;
  await using fake = await fakeGemini(
    ({ lastUserText }) => {
      if (lastUserText.includes("Write the summary")) return "A summary";
      return ++steps < 40
        ? { reasoning: "plan", text: "word ".repeat(100), calls: [{ tool: "look", input: { steps } }] }
        : "Done";
    },
    { contextWindow: 4000, models: { x: { contextWindow: 4000 } } },
  );
  const run = await runOn(fake, { tools: { look: recorder().tool }, limits: { steps: 100 } });
  expect([run.text, fake.refusals]).toEqual(["Done", []]);
  const next = fake.requests.find(({ text }) => text.includes("A summary"));
  expect(signaturesIn(next?.text).filter((signature) => signature !== NO_SIGNATURE)).not.toEqual([]);
});

test("F7, F21: an id is sent only for a call that had one, and each request extends the last", async () => {
  const look = recorder();
  const calls = (id: string) => ({ calls: [1, 2].map((n) => ({ tool: "look", input: { n }, id: id && id + n })) });
  await using fake = await fakeGemini([calls(""), calls("c"), calls("c"), "Done"]);
  expect((await runOn(fake, { tools: { look: look.tool } })).status).toBe("done");
  expect(look.inputs).toHaveLength(6);
  const ids = partsOf(fake)
    .flat()
    .flatMap(({ functionResponse }) => (functionResponse ? [(functionResponse as JsonObject).id] : []));
  expect(ids).toEqual([undefined, undefined, "c1", "c2", "c1", "c2"]);
  for (const [index, { text }] of fake.requests.slice(1).entries()) {
    expect(text.startsWith(fake.requests[index]!.text.slice(0, -2))).toBe(true);
  }
});

test.each(["gemini-3.8-flash", "gemini-2.5-flash"])("%s gets images and PDFs where it takes them", async (name) => {
  await using fake = await fakeGemini(() => "Seen");
  const to = {
    role: "assistant" as const,
    text: "",
    calls: ["a", "b"].map((id) => ({ id, name: id, arguments: "{}" })),
  };
  const gif = { mediaType: "image/gif", data: btoa("GIF89a") } as const;
  const results = [
    { text: "shot", isError: false, images: [PNG, gif], files: [PDF] },
    { text: "broken", isError: true },
  ];
  const messages: ModelRequest["messages"] = [
    { role: "user", text: "Read", images: [PNG], files: [PDF] },
    to,
    { role: "results", to, results },
  ];
  await ask(await gemini(fake, name), { ...HELLO, messages });

  const media = [PNG, PDF].map(({ mediaType, data }) => ({ inlineData: { mimeType: mediaType, data } }));
  const shot = { name: "a", response: { output: "shot\n[A GIF is left out: this model takes none.]" } };
  const failure = { functionResponse: { name: "b", response: { error: "broken" } } };
  const [said, , ...rest] = partsOf(fake);
  expect(said).toEqual([...media, { text: "Read" }]);
  expect(rest).toEqual(
    name.includes("2.5")
      ? [
          [{ functionResponse: shot }, failure],
          [{ text: "[From result 1, of `a`:]" }, ...media],
        ]
      : [[{ functionResponse: { ...shot, parts: media } }, failure]],
  );
});

test("however parts are spread over events, text and calls are whole and each signed part is kept as it came", async () => {
  const text = fc.string({ unit: "binary" });
  const args = fc.dictionary(fc.constantFrom("args", "functionCall", "a"), fc.jsonValue({ maxDepth: 2 }));
  const part = fc.oneof(
    fc.record(
      { text, thought: fc.constant(true), thoughtSignature: fc.base64String({ minLength: 4 }) },
      { requiredKeys: ["text"] },
    ),
    fc.record({ functionCall: fc.record({ name: fc.constant("look"), args }) }),
  );
  let events: JsonObject[] = [];
  await using fake = await fakeGemini(() => ({ events }));
  const model = await gemini(fake);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.array(part, { maxLength: 3 })), async (generated) => {
      const groups = generated as JsonObject[][];
      events = [...groups.map((parts) => chunk(parts)), chunk([], "STOP")];
      const all = groups.flat();
      const textOf = (thought?: true) =>
        all.flatMap((each) => (each.thought === thought ? ((each.text as string) ?? "") : "")).join("");
      const reply = await ask(model);
      expect(reply.text).toBe(textOf());
      expect(reply.chunks.flatMap((each) => (each.type === "reasoning" ? each.text : [])).join("")).toBe(textOf(true));
      expect(reply.calls.map((call) => call.arguments)).toEqual(
        all.flatMap(({ functionCall }) => (functionCall ? JSON.stringify((functionCall as JsonObject).args) : [])),
      );
      const signed = (parts: JsonObject[]) => parts.filter(({ thoughtSignature }) => thoughtSignature);
      expect(signed(reply.native?.data as JsonObject[])).toEqual(signed(all));
    }),
    { seed: 6, numRuns: 150 },
  );
});
