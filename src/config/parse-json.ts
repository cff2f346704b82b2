import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import type { Source } from "./source.ts";
import { buildValue, MAX_NESTING, type Shape, TOO_DEEP } from "./tree.ts";

const PROBLEMS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "This is not JSON. Keys and text go in double quotes; the only bare words are true, false and null.",
  InvalidNumberFormat: "This is not a number.",
  UnexpectedEndOfNumber: "This is not a number.",
  PropertyNameExpected: "Expected a key in double quotes. Is there a comma too many?",
  ValueExpected: "Expected a value.",
  ColonExpected: "Expected a colon after the key.",
  CommaExpected: "Expected a comma before this, or a closing bracket.",
  CloseBraceExpected: "A closing brace `}` is missing.",
  CloseBracketExpected: "A closing bracket `]` is missing.",
  EndOfFileExpected: "The config has ended before this. It must be one object: check that { and } go round all of it.",
  UnexpectedEndOfComment: "This comment is never closed with */.",
  UnexpectedEndOfString: "This text has no closing quote on its line. Write a line break inside text as \\n.",
  InvalidUnicode: "A backslash in this text must be doubled, as in C:\\\\users, or start a code such as \\u00e9.",
  InvalidEscapeCharacter: "A backslash in this text must be doubled, as in C:\\\\tools.",
  InvalidCharacter: "This text holds a control character. Write a tab as \\t.",
};

/** JSON with comments and trailing commas. `undefined` if there is nothing but space and comments. */
export function parseJson(source: Source): unknown {
  const { text } = source;
  const errors: ParseError[] = [];
  checkNesting(source);
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first) throw source.mistakeAt(first.offset, explain(text, first));

  const shapeOf = ({ type, children = [], value, offset, length }: Node): Shape<Node> => {
    if (type === "array") return { items: children.map((node) => ({ offset: node.offset, node })) };
    if (type !== "object") return { scalar: value, spelling: text.slice(offset, offset + length) };
    const members = children.flatMap(({ children: [key, node] = [] }) =>
      key && node ? { key: String(key.value), offset: key.offset, node } : [],
    );
    return { members };
  };
  return root && buildValue(source, root, shapeOf);
}

/** Before the tree is built, since the parser recurses. */
function checkNesting(source: Source): void {
  let depth = 0;
  const enter = (offset: number) => {
    if (++depth > MAX_NESTING) throw source.mistakeAt(offset, TOO_DEEP);
  };
  const leave = () => depth--;
  visit(source.text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

function explain(text: string, { error, offset }: ParseError): string {
  const code = printParseErrorCode(error);
  const character = text.charAt(offset);
  if (code === "InvalidSymbol") {
    if (/['‘’“”„]/.test(character)) return `JSON needs plain double quotes ("), not ${character}.`;
    if (character === "#") return "A comment in JSON starts with //.";
    if (/[\s\p{Cf}\p{Cc}]/u.test(character)) {
      const point = character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
      return `There is an invisible character (U+${point}) here. Delete it, or type a plain space.`;
    }
  }
  return PROBLEMS[code] ?? "This is not valid JSON.";
}
