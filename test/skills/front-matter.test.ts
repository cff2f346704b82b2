import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { oneLine, parseSkill } from "../../src/tools/skills/front-matter.ts";

const fenced = (front) => `---\n${front}\n---\nBody`;

test.each([
  ["description: Prepare a release: tags and notes", "Prepare a release: tags and notes"],
  ["description: >-\n  Prepare a release,\n  with notes", "Prepare a release, with notes"],
  ["description: | # why\n\tOne\n\n\t# Two\n\t---\n\tname: three", "One # Two --- name: three"],
  ["description:\n  Use when: asked\n  twice", "Use when: asked twice"],
  [
    "description: Wrapped by hand\nwith no indent, see\nhttps://example.com",
    "Wrapped by hand with no indent, see https://example.com",
  ],
  ["description:\tFix issue #12 in C#", "Fix issue #12 in C#"],
  ["description:No space", "No space"],
  ["Description : Capitals", "Capitals"],
  ['"description": "Line\\none \\u00e9" # note', "Line one é"],
  ["description: 'It''s fine'", "It's fine"],
  ["description: 'It's fine'", "It's fine"],
  ['description: "Say "ship it" in C:\\dir"', 'Say "ship it" in C:\\dir'],
  ['description: "Ship it" starts a release', '"Ship it" starts a release'],
  ["description: [beta] Releases", "[beta] Releases"],
  ["description: `git tag` and *more* @ 100%", "`git tag` and *more* @ 100%"],
  ["---\ndescription: Marked twice", "Marked twice"],
  ["description: 1.10", "1.10"],
  ["# note\ndescription: Kept\nargument-hint: [a] [b\nmetadata:\n\tdescription: Not this", "Kept"],
  ["  description: All indented\n  license: MIT", "All indented"],
  ['{ "description": "As JSON" }', "As JSON"],
])("the description of %j is read whole", (front, description) => {
  expect(parseSkill(fenced(front))).toMatchObject({ description, body: "Body" });
});

test("blank lines and comments may come first, and a rule in the body is the body's", () => {
  const text = "\n \n<!-- licence -->\n--- \nname: 'ship' # short\ndescription: d\n---  \n\nOne\n---\nTwo\n";
  expect(parseSkill(text)).toEqual({ name: "ship", description: "d", onRequest: false, body: "One\n---\nTwo" });
});

test.each([
  ["", /does not start with front matter/],
  ["# Title\nText", /does not start with front matter/],
  ["---\nname: a\ndescription: b\nBody", /not closed/],
  [`---\ndescription: ${"a".repeat(40_000)}\n---\n`, /within 32,000 characters/],
  [fenced("name: a"), /no `description`/],
  [fenced("description: >-"), /no `description`/],
  [fenced('description: "cut off'), /`description` opens with " and is never closed/],
  [fenced("name: [a\ndescription: b"), /`name` opens with \[/],
  [fenced("{".repeat(20_000)), /not valid YAML/],
])("what cannot be read says why (%#)", (text, reason) => {
  expect(() => parseSkill(text)).toThrow(reason);
});

test("whatever a YAML library writes is read back", async () => {
  const pieces = fc.constantFrom(
    "a",
    "word",
    " ",
    "\n",
    ": ",
    "#",
    '"',
    "'",
    "\\",
    "---",
    "[",
    "{",
    "é",
    "🙂",
    ">",
    "name:",
  );
  const style = fc.constantFrom("PLAIN", "QUOTE_DOUBLE", "QUOTE_SINGLE", "BLOCK_FOLDED", "BLOCK_LITERAL");
  const property = fc.property(fc.string({ unit: pieces, maxLength: 60 }), style, (text, defaultStringType) => {
    fc.pre(text.trim() !== "");
    const options = { defaultStringType, defaultKeyType: "PLAIN", lineWidth: 30 };
    const front = stringify({ description: text, name: "ship" }, options);
    expect(parseSkill(`---\n${front}---\nBody`)).toMatchObject({
      name: "ship",
      description: oneLine(text),
      body: "Body",
    });
  });
  await fc.assert(property, { seed: 5, numRuns: 1000 });
});

test("any front matter gives one line of text, or a reason", async () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.constantFrom("", '"', "'", ">\n "), (text, start) => {
    let said;
    try {
      said = `read ${parseSkill(fenced(`description: ${start}${text}`)).description}`;
    } catch (error) {
      said = error.message;
    }
    expect(said).toMatch(/^(read|its) \P{Cc}+$/u);
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});
