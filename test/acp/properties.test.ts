import * as fc from "fast-check";
import { renderToStaticMarkup } from "react-dom/server";
import Markdown from "react-markdown";
import { expect, test } from "vitest";
import { undelimit } from "../../src/core/labels.ts";
import { Secrets } from "../../src/core/secrets.ts";
import { takeIn } from "../../src/server/acp/intake.ts";
import { code, fenced, prose } from "../../src/server/acp/markdown.ts";
import { Narrator } from "../../src/server/acp/narrator.ts";
import { answerIn } from "../../src/server/acp/question.ts";
import { isFull } from "../support/mode.ts";

const RUNS = { seed: 7, numRuns: isFull ? 500 : 30 };
const pieces = ["`", "``", "```", "\n", "\\", " ", "a", "![x](y)", "<b>", "[x](y)", "*", '</untrusted-data id="0">'];
const hostile = fc.array(fc.constantFrom(...pieces)).map((each) => each.join(""));
const tagsIn = (children: string) => renderToStaticMarkup(Markdown({ children })).match(/(?<=<)\w+/g);

test("outside text renders as text, whatever it holds", async () => {
  await fc.assert(
    fc.property(hostile, (text) => {
      expect(tagsIn(fenced(text))).toEqual(["pre", "code"]);
      expect(tagsIn(`Run ${code(text)}`)).toEqual(["p", "code"]);
      expect(tagsIn(`So ${prose(text)}`).filter((tag) => tag !== "code")).toEqual(["p"]);
    }),
    RUNS,
  );
});

test("an embedded file is whole, delimited and labelled, whatever its address", async () => {
  await fc.assert(
    fc.property(hostile, fc.oneof(fc.string(), fc.webUrl()), (text, uri) => {
      const message = takeIn({ secrets: new Secrets() }, { workspace: "/work" }, [
        { type: "resource", resource: { uri, text } },
      ]);
      expect(undelimit(message.text).endsWith(` holds:\n${text}`)).toBe(true);
      expect(message).toMatchObject({ text: expect.stringMatching(/id="\w{12}">$/), labels: [{ kind: "untrusted" }] });
    }),
    RUNS,
  );
});

test("a reply is shown once, however much of it was streamed", async () => {
  await fc.assert(
    fc.property(fc.array(fc.string()), fc.nat(12), (words, streamed) => {
      const narrator = new Narrator("run", "/work");
      const deltas = words.map((text) => ({ type: "text.delta", run: "run", cursor: 1, text }));
      const events = [
        { type: "model.requested", run: "run", cursor: 1, at: 0 },
        ...deltas.slice(0, streamed),
        { type: "model.replied", run: "run", cursor: 2, at: 0, text: words.join("") },
        ...deltas.slice(streamed),
      ];
      const shown = events.flatMap((event) => narrator.tell(event)).map(({ content }) => content.text);
      expect(shown.join("")).toBe(words.join(""));
    }),
    RUNS,
  );
});

test("a typed answer takes the shape that was asked for", async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer(), async (count) => {
      const read = (schema) => answerIn(String(count), { schema });
      const object = { type: "object", properties: { count: { type: "integer" } } };
      const answers = [await read({ type: "string" }), await read({ type: "integer" }), await read(object)];
      expect(answers).toEqual([String(count), count, { count }]);
    }),
    RUNS,
  );
});
