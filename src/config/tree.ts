import { plural } from "../core/text.ts";
import type { Path, Source } from "./source.ts";

export const MAX_NESTING = 50;
const MAX_VALUES = 100_000;
const MAX_CHARACTERS = 4_000_000;

export const TOO_DEEP = `The config is nested more than ${MAX_NESTING} levels deep.`;

export interface Member<Node> {
  key: string;
  offset: number;
  node: Node;
}

/** One node of a parser's syntax tree. An `inherited` member yields to any other of its name. */
export type Shape<Node> =
  | { members: Member<Node>[]; inherited?: Member<Node>[] }
  | { items: { offset: number; node: Node }[] }
  | { scalar: unknown; spelling?: string };

/** Turns a syntax tree into plain data and marks its places. Refuses duplicate keys, and growth past the limits. */
export function buildValue<Node>(source: Source, root: Node, shapeOf: (node: Node) => Shape<Node>): unknown {
  let values = 0;
  let characters = 0;

  function build(node: Node, path: Path, offset: number): unknown {
    if (path.length > MAX_NESTING) throw source.mistakeAt(offset, TOO_DEEP);
    const shape = shapeOf(node);
    values += "members" in shape ? 1 + (shape.inherited?.length ?? 0) : 1;
    characters += path.join().length + ("scalar" in shape ? String(shape.scalar).length : 0);
    if (values > MAX_VALUES || characters > MAX_CHARACTERS) {
      const limit = `${plural(MAX_VALUES, "value")} or ${plural(MAX_CHARACTERS, "character")}`;
      throw source.mistakeAt(offset, `The config expands to more than ${limit}.`);
    }
    source.mark(path, { offset, ...("scalar" in shape && { spelling: shape.spelling }) });
    if ("scalar" in shape) return shape.scalar;
    if ("items" in shape) return shape.items.map((item, index) => build(item.node, [...path, index], item.offset));

    const members = new Map<string, Member<Node>>();
    for (const member of shape.members) {
      const earlier = members.get(member.key);
      if (earlier) {
        const first = source.position(earlier.offset);
        throw source.mistakeAt(
          member.offset,
          `\`${member.key}\` is given twice; the first is at ${first}. Merge the two.`,
        );
      }
      members.set(member.key, member);
    }
    for (const member of shape.inherited ?? []) if (!members.has(member.key)) members.set(member.key, member);
    return Object.fromEntries(
      [...members.values()].map((member) => {
        if (member.key === "__proto__") throw source.mistakeAt(member.offset, "`__proto__` cannot be used as a key.");
        return [member.key, build(member.node, [...path, member.key], member.offset)];
      }),
    );
  }

  return build(root, [], 0);
}
