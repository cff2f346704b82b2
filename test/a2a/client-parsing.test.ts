import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ToolError } from "../../src/index.ts";
import { chooseInterface, describeCard, parseCard } from "../../src/tools/a2a/card.ts";
import { withDefaults } from "../../src/tools/a2a/options.ts";
import { pushUrl } from "../../src/tools/a2a/push.ts";
import { readUpdate } from "../../src/tools/a2a/reply.ts";
import { toResult } from "../../src/tools/a2a/result.ts";

const SEEDED = { seed: 44, numRuns: 300 };
const HOME = "https://agent.test";
const settings = withDefaults({ url: HOME, maxFileBytes: 8 });
const mostly = (arbitrary) =>
  fc.oneof({ arbitrary, weight: 9 }, { arbitrary: fc.jsonValue({ maxDepth: 1 }), weight: 1 });
const words = fc
  .tuple(fc.string({ unit: "binary" }), fc.nat(200))
  .map(([text, times]) => `\u200b${text}`.repeat(times));

test("any card is refused in plain words, or gives an allowed endpoint and a bounded, visible description", async () => {
  const url = mostly(
    fc.constantFrom(`${HOME}/rpc`, `${HOME}.evil.test/`, `${HOME}@evil.test/`, `blob:${HOME}/x`, "/rpc"),
  );
  const protocolVersion = mostly(fc.constantFrom("1.0", "0.3.0", "0.30", "10"));
  const common = {
    name: mostly(words),
    description: mostly(words),
    capabilities: mostly(fc.constant({})),
    defaultInputModes: fc.constant([]),
    defaultOutputModes: fc.constant([]),
    skills: mostly(
      fc.array(fc.record({ name: words, description: mostly(words), tags: fc.constant([]) }), {
        maxLength: 20,
        size: "max",
      }),
    ),
  };
  const face = fc.record({ url, protocolVersion, protocolBinding: mostly(fc.constantFrom("JSONRPC", "GRPC")) });
  const cards = fc.oneof(
    fc.record({ ...common, url, protocolVersion }),
    fc.record({ ...common, supportedInterfaces: fc.array(face) }),
  );
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(cards, async (json) => {
      const read = await Promise.resolve(JSON.stringify(json))
        .then(parseCard)
        .then((card) => ({ description: describeCard(card), chosen: chooseInterface(card, settings) }))
        .catch((error) => (/^(Its card|What `url`)/.test(error.message) ? undefined : Promise.reject(error)));
      if (!read) return;
      accepted++;
      expect(read.chosen.url).toBe(`${HOME}/rpc`);
      expect(read.description.length).toBeLessThan(4500);
      expect(read.description).not.toContain("\u200b");
    }),
    SEEDED,
  );
  expect(accepted).toBeGreaterThan(5);
});

test("any reply is a contract error, or a result within the bounds", async () => {
  const part = fc.oneof(
    ...[
      { text: fc.string() },
      { data: fc.jsonValue() },
      { raw: fc.base64String({ maxLength: 40 }) },
      { url: fc.string() },
    ].map((shape) => fc.record(shape)),
  );
  const holder = mostly(fc.record({ parts: mostly(fc.array(mostly(part), { maxLength: 3 })) }));
  const status = mostly(fc.record({ state: mostly(fc.constant("TASK_STATE_COMPLETED")), message: holder }));
  const task = fc.record({
    id: mostly(fc.uuid()),
    contextId: mostly(fc.uuid()),
    status,
    artifacts: mostly(fc.array(holder, { maxLength: 3 })),
  });
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(mostly(fc.oneof(fc.record({ task }), fc.record({ message: holder }))), async (json) => {
      const result = await Promise.resolve(json)
        .then((reply) => toResult(readUpdate(reply), settings))
        .catch((error) =>
          error instanceof ToolError && error.kind === "contract" && error.uncertain
            ? undefined
            : Promise.reject(error),
        );
      if (!result) return;
      accepted++;
      expect(result.text).not.toBe("");
      for (const { base64 = "" } of result.output.files)
        expect(Buffer.from(base64, "base64").length).toBeLessThanOrEqual(8);
    }),
    SEEDED,
  );
  expect(accepted).toBeGreaterThan(100);
});

test("a server on loopback is not offered to an agent elsewhere, unless the options name it", () => {
  const context = { runId: "run_1", serverUrl: "http://127.0.0.1:4747" };
  expect(pushUrl(settings, new URL(HOME), context)).toBeUndefined();
  expect(pushUrl({ ...settings, serverUrl: "http://localhost:1/" }, new URL(HOME), context)).toBe(
    "http://localhost:1/a2a-push/run_1",
  );
});
