import { stripTypeScriptTypes } from "node:module";
import { extname } from "node:path";
import { compileFunction } from "node:vm";
import type { ParseError } from "jsonc-parser";
import { codeOf, messageOf } from "../../core/errors.ts";

const MAX_CHECKED_LENGTH = 2_000_000;
/** JSON files whose readers accept comments and trailing commas. */
const LENIENT_JSON =
  /\.jsonc$|(?:^|\/)(?:[tj]sconfig[^/]*|\.[^/]*rc|\.?devcontainer|deno|turbo|biome|tslint|typedoc|wrangler|api-extractor|fairlead|\.vscode\/[^/]*)\.json$/;
/** JSX and Flow, which the parser does not know. */
const OTHER_DIALECT = /<\/[\w.]*>|\/>|@flow\b/;
/** A template, such as a Helm chart's, is YAML only once it is rendered. */
const TEMPLATE = /(?<!\$)\{\{|\{%/;

/** The first syntax error, as "line 2, column 5: what", in a file of a kind that can be checked. */
export async function syntaxProblem(path: string, content: string): Promise<string | undefined> {
  const text = content.replace(/^\uFEFF/, "");
  if (text.trim() === "" || text.length > MAX_CHECKED_LENGTH) return undefined;
  const extension = extname(path).toLowerCase();
  if (/^\.jsonc?$/.test(extension)) return jsonProblem(text, LENIENT_JSON.test(path));
  if (/^\.ya?ml$/.test(extension)) return TEMPLATE.test(text) ? undefined : yamlProblem(text);
  if (/^\.[cm]?ts$/.test(extension)) return typeScriptProblem(text, /\.d\.[cm]?ts$/.test(path));
  if (!/^\.[cm]?js$/.test(extension) || (extension !== ".mjs" && isScript(text))) return undefined;
  return OTHER_DIALECT.test(text) ? undefined : typeScriptProblem(text, false);
}

function atOffset(text: string, offset: number, what: string): string {
  const lines = text.slice(0, offset).split("\n");
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${what}`;
}

async function jsonProblem(text: string, isLenient: boolean): Promise<string | undefined> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !isLenient, allowTrailingComma: isLenient });
  const [first] = errors;
  const words = first && printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  return first && words && atOffset(text, first.offset, words.toLowerCase());
}

async function yamlProblem(text: string): Promise<string | undefined> {
  const { parseAllDocuments } = await import("yaml");
  const [first] = parseAllDocuments(text, { prettyErrors: false }).flatMap(({ errors }) => errors);
  return first && atOffset(text, first.pos[0], first.message);
}

/** CommonJS allows what a module does not, such as a `return` at the top. Compiling runs nothing. */
function isScript(text: string): boolean {
  try {
    compileFunction(text.replace(/^#!/, "//"));
    return true;
  } catch {
    return false;
  }
}

function typeScriptProblem(text: string, isDeclaration: boolean): string | undefined {
  // Node would tell the user's terminal that its parser is experimental. The call is synchronous, so no other warning is lost.
  // oxlint-disable-next-line typescript/unbound-method -- it is only put back
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    stripTypeScriptTypes(text);
    return undefined;
  } catch (error) {
    // Sound syntax that Node cannot run, such as an enum, has another code.
    if (codeOf(error) !== "ERR_INVALID_TYPESCRIPT_SYNTAX" || !(error instanceof Error)) return undefined;
    if (isDeclaration && !/^(?:Expected|Unexpected|Unterminated)|expected$/.test(error.message)) return undefined;
    return `${positionIn(text, error.stack ?? "")}: ${messageOf(error).replace(/\.$/, "")}`;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Node gives the position only in the stack: a line number, then an excerpt with tabs expanded and a caret. */
function positionIn(text: string, stack: string): string {
  const line = Number(/^.*:(\d+)\n/.exec(stack)?.[1] ?? 1);
  const source = text.split(/\r?\n/)[line - 1] ?? "";
  const caret = /^( *)\^+$/m.exec(stack)?.[1]?.length ?? Infinity;
  let column = 0;
  for (let width = 0; width < caret && column < source.length; column++) {
    width += source[column] === "\t" ? 4 - (width % 4) : 1;
  }
  return `line ${line}, column ${column + 1}`;
}
