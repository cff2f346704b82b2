import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { declare, declareWithin } from "../../src/tools/code/declarations.ts";
import { typeOf } from "../../src/tools/code/schema-type.ts";
import { inRepository } from "../cli/project.ts";
import { tempFolder } from "../support/runs.ts";

const REAL_TOOLS = inRepository("../shared/data/mcp-tools");
const summary = (name, more = {}) => ({
  name,
  description: "",
  inputSchema: { type: "object" },
  exposure: "direct",
  ...more,
});
const [string, number] = [{ type: "string" }, { type: "integer" }];

/** What the compiler says of the source: nothing, if it is sound. */
function compile(source) {
  const cwd = tempFolder();
  writeFileSync(join(cwd, "a.ts"), source);
  const tsc = inRepository("node_modules/typescript/bin/tsc");
  try {
    return execFileSync(process.execPath, [tsc, "--noEmit", "--strict", "--lib", "es2022", "a.ts"], {
      cwd,
      encoding: "utf8",
    });
  } catch (error) {
    return error.stdout || error.message;
  }
}

test("a declaration has the input, the output, the descriptions and the examples", () => {
  const inputSchema = {
    type: "object",
    properties: { id: { ...string, description: "The order" }, "dry-run": { type: "boolean", default: false } },
    required: ["id"],
  };
  const tools = [
    summary("refund", { description: "Refund\nan order", inputSchema, outputSchema: number, examples: [{ id: "7" }] }),
    summary("shop-time", { inputSchema: { type: "object", additionalProperties: false } }),
  ];
  expect(declare(tools)).toBe(`declare const tools: {
  /** Refund an order */
  /** @example {"id":"7"} */
  refund(input: { /** The order */ id: string; /** Default: false */ "dry-run"?: boolean }): Promise<number>;
  "shop-time"(): Promise<unknown>;
};`);
});

test.each([
  [{ enum: ["a", 1, null] }, '"a" | 1 | null'],
  [{ type: ["string", "null"] }, "string | null"],
  [{ ...string, nullable: true }, "string | null"],
  [{ type: "array", items: { anyOf: [string, number] } }, "(string | number)[]"],
  [{ type: "array", prefixItems: [string, number] }, "[string, number]"],
  [{ type: "object", additionalProperties: number }, "Record<string, number>"],
  [
    {
      allOf: [{ properties: { a: string } }, { oneOf: [{ properties: { b: string } }, { properties: { c: string } }] }],
    },
    "{ a?: string } & ({ b?: string } | { c?: string })",
  ],
  [{ $ref: "#/$defs/n", $defs: { n: { properties: { next: { $ref: "#/$defs/n" } } } } }, "{ next?: unknown }"],
  [{ $ref: "https://example.com/schema" }, "unknown"],
  [{ enum: [] }, "unknown"],
])("%j is %s", (schema, expected) => {
  expect(typeOf(schema)).toBe(expected);
});

test("references that unfold without end give a bounded type", () => {
  const level = (n) => ({
    properties: Object.fromEntries("abcdefgh".split("").map((key) => [key, { $ref: `#/$defs/${n + 1}` }])),
  });
  const $defs = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [n, level(n)]));
  expect(typeOf({ $ref: "#/$defs/0", $defs }).length).toBeLessThan(10_000);
});

test("whatever a server sends stays a comment, a name or a literal, and compiles", async () => {
  const text = fc
    .array(fc.constantFrom("*/", "/*", "*", "/", "\n", "\u2028", '"', "\\", "`", "};", "escaped()", "new"))
    .map((parts) => parts.join(""));
  const keywords = [
    "type",
    "items",
    "prefixItems",
    "enum",
    "const",
    "anyOf",
    "allOf",
    "$ref",
    "required",
    "default",
    "additionalProperties",
  ];
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.record({ description: text, format: text, const: text }),
      fc.record({ properties: fc.dictionary(text, tie("schema"), { maxKeys: 3 }) }),
      fc.dictionary(
        fc.constantFrom(...keywords),
        fc.oneof(
          fc.constantFrom("array", "object", "#"),
          fc.jsonValue({ maxDepth: 1 }),
          tie("schema"),
          fc.array(tie("schema"), { maxLength: 3 }),
        ),
      ),
    ),
  }));
  const tool = fc.record({
    name: text,
    description: text,
    inputSchema: schema,
    outputSchema: schema,
    examples: fc.array(text),
  });
  const tools = await fc.sample(tool, { seed: 1, numRuns: 500 });
  const bare = declare(tools).replace(/"(?:[^"\\\n]|\\.)*"|\/\*[^]*?\*\//g, "");
  expect(bare).not.toContain("escaped");
  expect(compile(declare(tools))).toBe("");
});

test("within the budget, code tools come first, and the rest are left to a search", () => {
  const many = Array.from({ length: 5000 }, (_, n) => summary(`code_${n}`, { exposure: "code" }));
  const few = declareWithin([summary("plain"), summary("later", { exposure: "deferred" }), many[0]]);
  expect(few).toMatch(/code_0\(.*\n {2}plain\(.*\n};\nNot declared here: 1 more tool\. .*search_tools/);
  expect(few).not.toContain("later");
  const crowded = declareWithin([summary("plain"), ...many]);
  expect(crowded.length).toBeLessThan(16_500);
  expect(crowded).toMatch(/Your other tools can be called.*\nNot declared here: 4,\d+ more tools/);
  expect(declareWithin([summary("plain")])).not.toContain("search_tools");
});

test("the declarations of the public MCP servers' tools compile", ({ skip }) => {
  skip(!existsSync(REAL_TOOLS), "../shared/data/mcp-tools is not beside this checkout");
  const tools = readdirSync(REAL_TOOLS).flatMap((file) =>
    JSON.parse(readFileSync(join(REAL_TOOLS, file), "utf8")).map((tool) =>
      summary(`${file}__${tool.name}`, {
        inputSchema: tool.inputSchema,
        outputSchema: tool.outputSchema,
        description: tool.description ?? "",
      }),
    ),
  );
  expect(tools.length).toBeGreaterThan(800);
  expect(compile(declare(tools))).toBe("");
  expect(compile(`${declare(tools)}\ntools["github.json__get_me"](1);`)).toMatch(/error TS/);
});
