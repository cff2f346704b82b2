import { type Alias, isAlias, isMap, isNode, isScalar, isSeq, Lexer, parseDocument, visit, type YAMLError } from "yaml";
import type { Source } from "./source.ts";
import { buildValue, MAX_NESTING, type Member, type Shape, TOO_DEEP } from "./tree.ts";

const MAX_MERGED_KEYS = 100_000;
const QUOTE_IT = "Text that starts with a sign, or holds `: ` or `${`, may need quotes.";

/** In our own words, since the library's may quote a credential. */
const PROBLEMS: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs.",
  BAD_INDENT: "The indentation does not line up here, or a bracket before this is never closed.",
  MULTIPLE_DOCS: "The config must be one YAML document. Remove this `---`.",
  BAD_DQ_ESCAPE: "Inside double quotes a backslash must be doubled. Single quotes keep it as it is.",
  TAG_RESOLVE_FAILED: "YAML tags are not supported. Write a variable as ${NAME}, and quote text that starts with `!`.",
  BLOCK_AS_IMPLICIT_KEY: `A key cannot go here: check the indentation. ${QUOTE_IT}`,
  MULTILINE_IMPLICIT_KEY: "Expected `key: value`, with a space after the colon. Check the indentation too.",
  MISSING_CHAR: `A closing quote or bracket, a comma, or the \`: \` after a key is missing. ${QUOTE_IT}`,
  RESOURCE_EXHAUSTION: TOO_DEEP,
};

/** YAML 1.2, with anchors and merge keys. `undefined` if there is nothing but space and comments. */
export function parseYaml(source: Source): unknown {
  checkNesting(source);
  const document = parseDocument(source.text, { prettyErrors: false, uniqueKeys: false, schema: "core", merge: false });
  const problem = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
  if (problem) {
    const [offset] = problem.pos;
    const space = /^.*?\u00A0/.exec(source.text.slice(offset))?.[0].length;
    if (space) throw source.mistakeAt(offset + space - 1, "This is a no-break space. Type a plain one in its place.");
    throw source.mistakeAt(offset, PROBLEMS[problem.code] ?? `This is not valid YAML. ${QUOTE_IT}`);
  }

  const anchors = new Map<string, unknown>();
  const targets = new Map<Alias, unknown>();
  visit(document, {
    Node(_, node, ancestors) {
      if (ancestors.length > 2 * MAX_NESTING + 2) throw source.mistakeAt(startOf(node), TOO_DEEP);
      if (node.anchor) anchors.set(node.anchor, node);
      if (!isAlias(node)) return;
      const target = anchors.get(node.source);
      if (!isNode(target)) {
        throw source.mistakeAt(
          startOf(node),
          'No anchor has this name. Quote a pattern that starts with *, as in "*_file".',
        );
      }
      if (ancestors.includes(target)) throw source.mistakeAt(startOf(node), "This alias is inside its own anchor.");
      targets.set(node, target);
    },
  });
  const resolve = (node: unknown) => (isAlias(node) ? targets.get(node) : node);
  let merged = 0;

  function shapeOf(written: unknown, depth = 0): Shape<unknown> {
    const node = resolve(written);
    if (isSeq(node)) return { items: node.items.map((item) => ({ offset: startOf(item), node: item })) };
    if (!isMap(node)) return isScalar(node) ? { scalar: node.value, spelling: node.source } : { scalar: null };
    const members: Member<unknown>[] = [];
    const inherited: Member<unknown>[][] = [];
    for (const pair of node.items) {
      const key = resolve(pair.key);
      if (!isScalar(key)) {
        throw source.mistakeAt(startOf(pair.key), 'A key must be text. Quote a reference, as in "{{input.id}}".');
      }
      if (key.value === "<<" && key.type === "PLAIN") inherited.push(merge(pair.value, startOf(key), depth));
      else members.push({ key: key.source ?? String(key.value), offset: startOf(pair.key), node: pair.value });
    }
    return { members, inherited: inherited.flat() };
  }

  function merge(written: unknown, offset: number, depth: number): Member<unknown>[] {
    if (depth > MAX_NESTING) throw source.mistakeAt(offset, TOO_DEEP);
    const node = resolve(written);
    return (isSeq(node) ? node.items : [node]).flatMap((item) => {
      const shape = shapeOf(item, depth + 1);
      if (!("members" in shape)) throw source.mistakeAt(offset, "`<<` takes a mapping, or a list of mappings.");
      const members = [...shape.members, ...(shape.inherited ?? [])];
      merged += 1 + members.length;
      if (merged > MAX_MERGED_KEYS) throw source.mistakeAt(offset, "The config expands to too many merged keys.");
      return members;
    });
  }

  return buildValue<unknown>(source, document.contents, shapeOf) ?? undefined;
}

/** Before parsing, which is slow on thousands of open brackets or of dashes in a row. */
function checkNesting(source: Source): void {
  let [brackets, dashes, offset] = [0, 0, 0];
  for (const token of new Lexer().lex(source.text)) {
    if (token === "[" || token === "{") brackets++;
    else if (token === "]" || token === "}") brackets--;
    else if (token === "-" || token === "?") dashes++;
    else if (token.includes("\n")) dashes = 0;
    if (brackets + dashes > MAX_NESTING) throw source.mistakeAt(offset, TOO_DEEP);
    // The lexer also gives markers that are not in the text.
    if (source.text.startsWith(token, offset)) offset += token.length;
  }
}

function startOf(node: unknown): number {
  return (isNode(node) ? node.range?.[0] : undefined) ?? 0;
}
