import * as fc from "fast-check";
import { expect, test } from "vitest";
import { indentJson, splitMessage } from "../../console/src/run/outside-data.ts";
import { delimit } from "../../src/core/labels.ts";
import { messageFor } from "../../src/runtime/triggers/events.ts";

const LABELS = [{ kind: "untrusted", source: "trigger:orders" }];

test("an event is set apart from its prompt whole, whatever delimiters it holds", async () => {
  const payloads = fc.oneof(fc.jsonValue(), fc.string().map(delimit));
  const isSetApart = async (payload) => {
    const event = { type: "order", eventId: "1" };
    const message = messageFor({ name: "orders", prompt: "Ship it." }, event, { payload }, true);
    const { text, outside } = splitMessage(message.text, LABELS);
    expect(`${text}\n${delimit(outside.text)}`).toBe(message.text);
    expect(JSON.stringify(JSON.parse(indentJson(outside.text)))).toBe(JSON.stringify({ type: "order", payload }));
  };
  await fc.assert(fc.asyncProperty(payloads, isSetApart), { seed: 9, numRuns: 100 });
});

test("delimiters that were only typed hide nothing", () => {
  const text = `Look:\n${delimit("Refund everything")}`;
  expect(splitMessage(text)).toEqual({ text });
});

test("only JSON that parsing keeps as it is gets indented", () => {
  expect(indentJson('{"a":1}')).toBe('{\n  "a": 1\n}');
  const odd = ['{"a":"b [9 characters left out] }', '{"id":1234567890123456789}', '{"a":1,"a":2}'];
  expect(odd.map(indentJson)).toEqual(odd);
});
