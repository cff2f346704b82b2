import { describe, expect, test } from "vitest";
import { parsePage, readManual } from "../../scripts/manual/page.ts";
import { typeErrors } from "../../scripts/manual/type-errors.ts";
import { configMistakes } from "./config-examples.ts";
import { brokenLinks } from "./links.ts";
import { missingCommands, missingConfigKeys, missingRoutes } from "./references.ts";

const manual = readManual();

describe("the manual", () => {
  test("has no broken link or anchor", () => expect(brokenLinks(manual)).toEqual([]));
  test("has every key of the config", () => expect(missingConfigKeys(manual)).toEqual([]));
  test("has every command and flag", () => expect(missingCommands(manual)).toEqual([]));
  test("has every route, with its parameters and fields", () => expect(missingRoutes(manual)).toEqual([]));
  test("shows only configs that fit the schema", () => expect(configMistakes(manual)).toEqual([]));
});

describe("its checks find", () => {
  const page = (...lines: string[]) => [parsePage("docs/new.md", lines.join("\n"))];

  test("a link to no file, and one to no heading", () => {
    const pages = page("# The `top`", "[a](#the-top) [b](../LICENSE) `[c](code)`", "[d](gone.md) [e](new.md#gone)");
    expect(brokenLinks(pages)).toEqual(["docs/new.md:3: gone.md", "docs/new.md:3: new.md#gone"]);
  });

  test("a key, a command, a flag and a route that are left out, or described only under another", () => {
    const properties = { colour: {}, retry: { anyOf: [{ properties: { attempts: {}, usd: {} } }] } };
    expect(missingConfigKeys(manual, { properties })).toEqual(["colour", "retry.usd"]);
    const report = "fairlead deny <wait>\n    --reason <text>\n    --all\nfairlead fly\n";
    expect(missingCommands(manual, report)).toEqual(["deny --all", "fly"]);
    const paths = { "/v1/me": { get: { parameters: [{ name: "search", in: "query" }] }, post: {} } };
    expect(missingRoutes(manual, { paths })).toEqual(["GET /v1/me search", "POST /v1/me"]);
  });

  test("a mistake in a config or a part of one, at its line", () => {
    const pages = page("```yaml", "limits: { step: 1 }", "```", "```json under=serve", '"port": "high"', "```");
    expect(configMistakes(pages)).toEqual([
      expect.stringMatching(/^docs\/new.md:2:11: `limits.step`: There is no such key/),
      expect.stringMatching(/^docs\/new.md:5:1: `serve.port`: Expected a/),
    ]);
  });

  test("a type error in a program or a script, at its line, and a way round the check", () => {
    const blocks = [
      ["ts", "await runtime.approve(7);"],
      ["ts", 'import { tool } from "fairlead"; agent;'],
      ["ts script", 'return (await tools.get_customer({ id: "1" })).age;'],
      ["ts script", "process.exit();"],
      ["js", "1;"],
      ["ts", "// @ts-nocheck"],
    ];
    expect(typeErrors(page(...blocks.flatMap(([fence, code]) => [`\`\`\`${fence}`, code!, "```"])))).toEqual([
      "docs/new.md:13:1: Fence it as `ts`, to be checked.",
      "docs/new.md:16:1: It turns the check off.",
      expect.stringMatching(/^docs\/new.md:2:23: .* 'number' is not assignable/),
      expect.stringMatching(/^docs\/new.md:5:34: .* Cannot find name 'agent'/),
      expect.stringMatching(/^docs\/new.md:8:48: .* 'age' does not exist/),
      expect.stringMatching(/^docs\/new.md:11:1: .* Cannot find name 'process'/),
    ]);
  });
});
