import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { declare } from "../../src/tools/code/declarations.ts";
import { type Block, type Page, ROOT } from "./page.ts";
import { SCRIPT_TOOLS } from "./script-tools.ts";

const PRELUDE = join(import.meta.dirname, "prelude.ts");
/** Inside the package, so that `fairlead` resolves to its built types, as it does for a user. */
const CACHE = join(ROOT, "node_modules/.cache");
const UNCHECKED_LANGUAGE = /^(typescript|javascript|[cm]ts|[cm]?jsx?)$/;
const ESCAPE = /@ts-(ignore|nocheck)|(\bas|:) any\b/;

type Example = Block & { page: string };

/**
 * What the compiler finds in the pages' `ts` and `tsx` blocks, as `page:line:column: message`. Each block is a module of
 * its own, with the names of `prelude.ts` in scope. One that is fenced `ts script` is a script for `run_code`.
 */
export function typeErrors(pages: Page[]): string[] {
  const blocks = pages.flatMap((page) => page.blocks.map((block) => ({ ...block, page: page.path })));
  const examples = blocks.filter(({ language }) => /^tsx?$/.test(language));
  const isScript = ({ note }: Example) => note === "script";
  return [
    ...blocks.filter(({ language }) => UNCHECKED_LANGUAGE.test(language)).map(at("Fence it as `ts`, to be checked.")),
    ...examples.filter(({ code }) => ESCAPE.test(code)).map(at("It turns the check off.")),
    ...compile(
      examples.filter((example) => !isScript(example)),
      asModule,
      { jsx: "react-jsx" },
    ),
    // A script has none of Node's globals.
    ...compile(examples.filter(isScript), asScript, { types: [] }),
  ];
}

const at = (message: string) => (example: Example) => `${example.page}:${example.line}:1: ${message}`;

/** A block that shows imports must show them all, so it gets only what the prelude makes up. */
function asModule({ code }: Example, prelude: string): string {
  const source = readFileSync(PRELUDE, "utf8");
  const madeUp = wordsIn(source, /^export declare (?:const|function) (\w+)/gm);
  const imported = /^import /m.test(code) ? [] : wordsIn(source, /^export \{([^}]+)\} from/gm);
  const own = wordsIn(code, /^(?:import|const|let|await using) ([^=;"]+)/gm);
  const names = [...madeUp, ...imported].filter((name) => !own.includes(name));
  return `import { ${names.join(", ")} } from "${prelude}";\n${code}`;
}

function asScript({ code }: Example): string {
  return `export async function script() {\n${code}\n}\n${declare(SCRIPT_TOOLS)}`;
}

function wordsIn(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap(([, part]) => part?.match(/\w+/g) ?? []);
}

/** `wrap` adds one line before the code, which stands where the fence does. */
function compile(examples: Example[], wrap: (example: Example, prelude: string) => string, options: object): string[] {
  if (examples.length === 0) return [];
  mkdirSync(CACHE, { recursive: true });
  const folder = mkdtempSync(join(CACHE, "manual-"));
  const from = (path: string) => relative(folder, path).replaceAll(sep, "/");
  try {
    const files = examples.map((example, index) => {
      const file = `${index}.${example.language}`;
      writeFileSync(join(folder, file), "\n".repeat(example.line - 1) + wrap(example, from(PRELUDE)));
      return file;
    });
    const project = {
      extends: from(join(ROOT, "examples/tsconfig.json")),
      compilerOptions: options,
      files,
      include: [],
    };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(project));
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "--pretty", "false"], {
      cwd: folder,
      encoding: "utf8",
    });
    if (status === 0) return [];
    return `${stdout}${stderr}`
      .trim()
      .replaceAll(
        /^(\d+)\.\w+\((\d+),(\d+)\)/gm,
        (_, index, line, column) => `${examples[Number(index)]?.page}:${line}:${column}`,
      )
      .split(/\n(?! )/);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
