import type { Block, Page } from "../../scripts/manual/page.ts";
import { parseJson } from "../../src/config/parse-json.ts";
import { parseYaml } from "../../src/config/parse-yaml.ts";
import { Source } from "../../src/config/source.ts";
import { validate } from "../../src/config/validate.ts";
import { messageOf } from "../../src/core/errors.ts";

/** What a variable stands for: a token in its service's form, or else text that passes for a URL and for a secret. */
const TOKENS = { SLACK_BOT_TOKEN: "xoxb-1", SLACK_APP_TOKEN: "xapp-1", TELEGRAM_BOT_TOKEN: "123456:ABC-DEF" };
const valueOf = (name: string) => TOKENS[name] ?? "https://example.com/variable";

/**
 * What the loader's parser and schema find in the pages' JSON and YAML. A block is a config, or some of its keys, unless its
 * fence says `not-config`. In JSON, `under=auth.oidc` says where the keys go.
 */
export function configMistakes(pages: Page[]): string[] {
  return pages.flatMap(({ path, blocks }) =>
    blocks
      .filter(({ language, note }) => /^(jsonc?|ya?ml)$/.test(language) && note !== "not-config")
      .flatMap((block) => {
        try {
          check(path, block);
          return [];
        } catch (error) {
          return messageOf(error).split("\n");
        }
      }),
  );
}

function check(path: string, { language, note, code, line }: Block): void {
  const isJson = language.startsWith("json");
  const parents = /^under=(.+)/.exec(note)?.[1]?.split(".") ?? [];
  const braces = isJson && code.startsWith('"') ? 1 : 0;
  const opening = parents.map((key) => `{"${key}":`).join("") + "{".repeat(braces);
  const source = new Source(
    path,
    `${"\n".repeat(line - 1)}${opening}\n${code}\n${"}".repeat(parents.length + braces)}`,
  );
  const written = isJson ? parseJson(source) : parseYaml(source);
  const expanded = JSON.stringify(written).replaceAll(
    /\$\{(\w+)(?::-(.*?))?\}/g,
    (_, name, fallback) => fallback ?? valueOf(name),
  );
  validate(JSON.parse(expanded), written, source);
}
