import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { best } from "../../src/tools/search/best.ts";
import { createToolIndex, type SearchableTool } from "../../src/tools/search/index.ts";
import { createRanker } from "../../src/tools/search/ranker.ts";
import { hasSets, loadSet, recall } from "./sets.ts";

const SEEDED = { seed: 5, numRuns: 200 };
const find = (tools: SearchableTool[], query: string, k?: number) =>
  createToolIndex(tools)
    .search(query, k)
    .map(({ name }) => name);
const OTHER = { name: "other", description: "Water the plants" };

describe("what is found", () => {
  test.each<[string, Partial<SearchableTool>, string]>([
    ["camel case", { name: "getHTTPStatusCode" }, "http"],
    ["a plural acronym", { name: "listURLs" }, "urls"],
    ["snake, kebab and dots", { name: "crm.find_open-deals" }, "deal"],
    ["a compound as one word", { description: "Stars a GitHub project" }, "github"],
    ["another form of a word", { description: "Schedules meetings" }, "scheduling"],
    ["the start of a word", { description: "Forks a repository" }, "repo"],
    ["accents", { description: "Réserve un café" }, "CAFE"],
    ["full-width letters", { description: "ＰＤＦ export" }, "pdf"],
    ["Chinese", { description: "查询城市的天气预报" }, "明天天气怎么样"],
    ["Japanese beside Latin", { description: "Slackにメッセージを送る" }, "slack"],
    ["Korean with a particle", { description: "날씨를 조회합니다" }, "날씨"],
    ["Cyrillic", { description: "Прогноз погоды" }, "прогноз"],
    ["a parameter's name", { inputSchema: { properties: { zipCode: true } } }, "zip"],
    [
      "a parameter named like a keyword",
      { inputSchema: { properties: { default: { title: "Fallback" } } } },
      "fallback",
    ],
    ["a nested value", { inputSchema: { anyOf: [{ items: { enum: ["celsius"] } }] } }, "celsius"],
    ["a definition", { inputSchema: { $ref: "#/$defs/a", $defs: { a: { description: "An invoice" } } } }, "invoice"],
    ["an example", { examples: [{ city: "Reykjavik" }] }, "reykjavik"],
  ])("%s", (_, fields, query) => {
    const tool = { name: "x", ...fields };
    expect(find([OTHER, tool], query)).toEqual([tool.name]);
  });

  test("stop words, schema keywords and empty queries find nothing", () => {
    const tools = [{ ...OTHER, inputSchema: { type: "object", properties: { pot: { type: "string" } } } }];
    for (const query of ["", "  ", "the", "object string properties", "?!", "constructor __proto__"]) {
      expect(find(tools, query), query).toEqual([]);
    }
  });

  test("circular and very deep schemas are read", () => {
    const circular: Record<string, unknown> = { description: "loop" };
    circular.properties = { self: circular };
    let deep: object = { description: "bottom" };
    for (let depth = 0; depth < 50_000; depth++) deep = { items: deep };
    const tools = [
      { name: "a", inputSchema: circular, examples: [circular] },
      { name: "b", description: null, inputSchema: deep },
    ];
    expect([find(tools, "loop"), find(tools, "bottom")]).toEqual([["a"], ["b"]]);
  });

  test("a huge stack of combining marks is read", () => {
    const description = `${"\u0316\u0301".repeat(250_000)} tower`;
    expect(find([{ name: "a", description }], "tower")).toEqual(["a"]);
  });

  test("only the start of a huge query is read", () => {
    const padding = "aB1".repeat(3_000_000);
    expect([find([OTHER], `plants ${padding}`), find([OTHER], `${padding} plants`)]).toEqual([["other"], []]);
  });
});

describe("the order", () => {
  test("a word counts most in the name and least in a parameter", () => {
    const tool = (name: string, description: string, title: string) => ({ name, description, inputSchema: { title } });
    const tools = [tool("a_b", "x", "refund"), tool("c_e", "refund", "x"), tool("z_refund", "x", "x")];
    expect(find(tools, "refund")).toEqual(["z_refund", "c_e", "a_b"]);
  });

  test("the very name beats a respelling, which beats the name under a prefix, which beats any words", () => {
    const names = ["get_user", "getUser", "crm__get_user", "get_user_user"];
    const tools = names.map((name, index) => ({ name, description: "Get a user. ".repeat(index) }));
    expect(find(tools, " get_user ")).toEqual(names);
  });

  test("any tool is found by its name, and the order of the list changes nothing", async () => {
    const tool = fc.record({
      name: fc.string({ unit: "grapheme", minLength: 1 }).filter((name) => name === name.trim()),
      description: fc.option(fc.oneof(fc.lorem(), fc.string({ unit: "binary" }))),
      inputSchema: fc.anything(),
    });
    const lists = fc.uniqueArray(tool, { minLength: 1, selector: ({ name }) => name });
    const property = fc.property(lists, fc.lorem(), (tools, query) => {
      expect(find(tools, tools[0]!.name, 1)).toEqual([tools[0]!.name]);
      const [forwards, backwards] = [tools, tools.toReversed()].map((list) => createToolIndex(list).search(query));
      expect(forwards).toEqual(backwards);
      expect(forwards!.every(({ score }) => score > 0 && score < Infinity)).toBe(true);
    });
    await fc.assert(property, SEEDED);
  });

  test("picking the best agrees with sorting", async () => {
    const property = fc.property(fc.array(fc.nat(5), { maxLength: 60, size: "max" }), fc.nat(8), (scores, k) => {
      const sorted = scores.map((score, index) => ({ index, score })).toSorted((a, b) => b.score - a.score);
      expect(best(Float64Array.from(scores), k)).toEqual(sorted.filter(({ score }) => score > 0).slice(0, k));
    });
    await fc.assert(property, SEEDED);
  });

  test("the ranker takes any fields, and a rare word outweighs a common one", () => {
    const notes = [{ body: "tea milk" }, { body: "tea sugar" }, { body: "oolong leaf" }, {}];
    const ranked = createRanker(notes, { title: 2, body: 1 }).rank("oolong tea", 5);
    expect(ranked.map(({ index }) => index)).toEqual([2, 0, 1]);
  });
});

test("bad arguments are refused with their cause", () => {
  expect(() => createToolIndex({} as never)).toThrow("takes an array");
  expect(() => createToolIndex([OTHER, {} as never])).toThrow("Tool 2");
  expect(() => createToolIndex([], { embedings: {} } as never)).toThrow("Closest: `embeddings`");
  expect(() => createToolIndex([]).search(undefined as never)).toThrow("must be text");
  for (const k of [-1, 1.5, NaN]) expect(() => createToolIndex([]).search("a", k)).toThrow("whole number");
});

test.for([
  ["bfcl", 0.9],
  ["metatool", 0.69],
] as const)("recall@5 on %s is at least %d", async ([set, least], { skip }) => {
  skip(!hasSets, "../shared/data/tool-search is not beside this checkout");
  const { tools, queries } = loadSet(set);
  expect((await recall(createToolIndex(tools), queries)).at5).toBeGreaterThanOrEqual(least);
});
