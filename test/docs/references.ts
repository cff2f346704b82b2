// What the three references leave out. A name counts if it is set as code in its own row, or in what that row links to.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Page, ROOT } from "../../scripts/manual/page.ts";
import { entryIn } from "./links.ts";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");
const pageAt = (pages: Page[], path: string) => pages.find((page) => page.path === path)!;
const codeIn = (text: string) => text.match(/```[^]*?```|`[^`\n]+`/g) ?? [];
const namesIn = (text: string) =>
  new Set(
    codeIn(text)
      .join(" ")
      .match(/[\w$-]+/g),
  );

export function missingConfigKeys(pages: Page[], schema = JSON.parse(read("fairlead.schema.json"))): string[] {
  const page = pageAt(pages, "docs/config.md");
  const missing: string[] = [];
  // An object that several keys share, such as `policy`, needs describing under only one of them.
  const shapes = new Map<string, { path: string; keys: Set<string> }>();
  for (const [top, part] of Object.entries(schema.properties)) {
    const entry = entryIn(page, pages, (cell) => namesIn(cell).has(top));
    if (!entry) missing.push(top);
    const named = namesIn(entry);
    for (const { path, keys } of objectsIn(part, top, schema)) {
      const shape = shapes.get(keys.join()) ?? { path, keys: new Set(keys) };
      shapes.set(keys.join(), { ...shape, keys: shape.keys.difference(named) });
    }
  }
  return [...missing, ...shapes.values().flatMap(({ path, keys }) => [...keys].map((key) => `${path}.${key}`))];
}

function* objectsIn(part, path: string, root, seen: string[] = []): Generator<{ path: string; keys: string[] }> {
  if (typeof part !== "object" || part === null) return;
  if (part.$ref && !seen.includes(part.$ref))
    yield* objectsIn(root.definitions[part.$ref.split("/").at(-1)], path, root, [...seen, part.$ref]);
  if (part.properties) yield { path, keys: Object.keys(part.properties) };
  for (const [key, inner] of Object.entries(part.properties ?? {}))
    yield* objectsIn(inner, `${path}.${key}`, root, seen);
  for (const inner of [part.additionalProperties, part.items, part.anyOf, part.oneOf, part.allOf].flat())
    yield* objectsIn(inner, path, root, seen);
}

export function missingCommands(pages: Page[], report = read("api/command.txt")): string[] {
  const page = pageAt(pages, "docs/command.md");
  const commands = report
    .split(/^fairlead ?/m)
    .slice(1)
    .map((text) => ({
      name: /^[a-z -]*/.exec(text)![0].trim(),
      flags: text.match(/(?<= )--?[a-zA-Z][\w-]*/g) ?? [],
    }));
  /** The longest command that this code starts with, so that `tools call` does not pass for `tools`. */
  const commandOf = (code: string) => commands.findLast(({ name }) => new RegExp(`^\`${name}[ \`]`).test(code))?.name;
  return commands.flatMap(({ name, flags }) => {
    const isOnlyAGroup = flags.length === 0 && commands.some((other) => other.name.startsWith(`${name} `));
    const entry = name
      ? entryIn(page, pages, (cell) => codeIn(cell).some((code) => commandOf(code) === name))
      : page.text;
    if (!entry) return isOnlyAGroup ? [] : [name];
    const named = namesIn(entry);
    return flags.filter((flag) => !named.has(flag)).map((flag) => `${name} ${flag}`);
  });
}

export function missingRoutes(pages: Page[], document = JSON.parse(read("api/http.json"))): string[] {
  const page = pageAt(pages, "docs/server.md");
  return Object.entries<object>(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, { parameters = [], requestBody }]) => {
      const route = `${method.toUpperCase()} ${path}`;
      const entry = entryIn(page, pages, (cell) => cell.includes(`\`${route}\``));
      if (!entry) return [route];
      const named = namesIn(entry.toLowerCase());
      const body = requestBody?.content["application/json"].schema;
      return [
        ...parameters.filter((each) => each.in !== "path").map(({ name }) => name),
        ...Object.keys(body?.properties ?? {}),
      ]
        .filter((name) => !named.has(name.toLowerCase()))
        .map((name) => `${route} ${name}`);
    }),
  );
}
