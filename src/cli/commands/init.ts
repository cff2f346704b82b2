import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { readDotenv } from "../../config/dotenv.ts";
import { findConfig } from "../../config/read.ts";
import { FairleadError } from "../../core/errors.ts";
import { configFor } from "../config.ts";
import { EXIT } from "../exit-codes.ts";
import { ignoreState } from "../init/ignore.ts";
import { importedLines, pasteLines } from "../init/import/report.ts";
import { addMark, type Mark, SERVER_MARKS } from "../init/marks.ts";
import { checkModelName, keyAdvice, modelChoices } from "../init/models.ts";
import { serversToMark } from "../init/questions.ts";
import { orRefuse } from "../init/refuse.ts";
import { renderConfig, type StarterName, STARTERS } from "../init/template.ts";
import { type GlobalOptions, invocation } from "../options.ts";
import { shortPath } from "../terminal/format.ts";
import { commandLine, doneLine, paragraph } from "../terminal/layout.ts";
import { canPrompt, type Line, printResult, stderr } from "../terminal/output.ts";
import { choose } from "../terminal/prompts.ts";
import { MARKS } from "../terminal/style.ts";

interface Options extends GlobalOptions {
  import?: string | true;
  model?: string;
  starter?: StarterName;
  trust?: string[] | true;
  private?: string[] | true;
  yes?: boolean;
}

interface Outcome {
  created: boolean;
  model?: string;
  starter?: StarterName;
  /** The servers that were newly marked as trusted, and as private. */
  trusted: string[];
  private: string[];
  /** What is left for the person to do. */
  notes: string[];
}

export async function init(options: Options): Promise<number> {
  const cwd = process.cwd();
  const file = resolve(options.config ?? findConfig({ cwd }) ?? "fairlead.json");
  const asks = canPrompt(options) && !options.yes;
  if (options.import !== undefined) return initFrom(options.import, file, options, asks);
  const outcome = await (existsSync(file) ? amend(file, options, asks) : create(file, options, asks));
  if (!outcome) return backOut();
  const ignored = orRefuse(".gitignore", () => ignoreState(dirname(file)));
  const { created, model } = outcome;
  const fairlead = invocation(options);
  printResult(options, { file, ...outcome, ignored }, () => [
    asks && "",
    doneLine(created ? `Wrote ${shortPath(file)}, with ${model}.` : `${shortPath(file)} exists already, and is kept.`),
    ...outcomeLines(outcome, ignored),
    "",
    "Next:",
    commandLine(`${fairlead} doctor`),
    commandLine(`${fairlead} run "What can you do?"`),
  ]);
  return EXIT.done;
}

async function initFrom(from: string | true, file: string, options: Options, asks: boolean): Promise<number> {
  const { importServers } = await import("../init/import/index.ts");
  const result = await importServers(file, { from, model: options.model, asks });
  if (!result) return backOut();
  const { created, ignored } = result;
  // The servers are in by now, so backing out of the questions only leaves them unmarked.
  const marked = await amend(file, { ...options, model: created ? undefined : options.model }, asks);
  const outcome = { trusted: [], private: [], ...marked, created, notes: [...result.notes, ...(marked?.notes ?? [])] };
  printResult(options, { file, ...result, ...outcome }, () => [
    asks && "",
    created && doneLine(`Wrote ${shortPath(file)}.`),
    ...importedLines(result),
    ...outcomeLines(outcome, ignored),
    "",
    ...pasteLines(result),
    "Next:",
    commandLine(`${invocation(options)} tools`),
  ]);
  return EXIT.done;
}

function backOut(): number {
  stderr.print(["Nothing was written."]);
  return EXIT.stopped;
}

function outcomeLines({ trusted, private: secret, notes }: Outcome, ignored: string[]): Line[] {
  return [
    ...trusted.map((name) => doneLine(`The read-only tools of ${name} will run without asking.`)),
    ...secret.map((name) => doneLine(`What ${name} gives is private.`)),
    ignored.length > 0 && doneLine(`Added ${ignored.join(" and ")} to .gitignore.`),
    ...notes.map((note) => paragraph(note, `${MARKS.warning} `)),
  ];
}

/** `undefined` if the person backs out. */
async function create(file: string, options: Options, asks: boolean): Promise<Outcome | undefined> {
  if (!/^\.jsonc?$/.test(extname(file))) throw new FairleadError("usage", "init writes JSON: name a .json file.");
  const env = { ...(await readDotenv([dirname(file), process.cwd()], () => {})), ...process.env };
  const choices = modelChoices(env);
  const likeliest = choices[0]?.value ?? "";
  const model = options.model ?? (asks ? await choose("Which model?", choices, likeliest) : likeliest);
  if (model === undefined) return undefined;
  checkModelName(model);

  const starters = Object.values(STARTERS).map(({ name, hint }) => ({ value: name, label: name, hint }));
  const starter = options.starter ?? (asks ? await choose("Which tools to start with?", starters, "files") : "blank");
  if (starter === undefined) return undefined;
  const { server, folder } = STARTERS[starter];
  const names = server ? [starter] : [];
  const candidates = { known: names, undecided: names };
  const wanted = await marksWanted({ trusted: candidates, private: candidates }, options, asks);
  if (!wanted) return undefined;
  const marks = SERVER_MARKS.filter((mark) => wanted[mark].length > 0);

  orRefuse(file, () => {
    mkdirSync(join(dirname(file), folder ?? ""), { recursive: true });
    writeFileSync(file, renderConfig({ file, model, starter, marks }), { flag: "wx" });
  });
  return { created: true, model, starter, ...wanted, notes: keyAdvice(model, env) };
}

async function amend(file: string, options: Options, asks: boolean): Promise<Outcome | undefined> {
  const { servers, apis } = await configFor({ config: file });
  const enabled = Object.entries(servers).flatMap(([name, server]) =>
    server.status === "enabled" ? [[name, server.options] as const] : [],
  );
  const entries = new Map<string, Partial<Record<Mark, boolean>>>([...enabled, ...Object.entries(apis)]);
  const among = (mark: Mark, known: string[]) => ({
    known,
    undecided: known.filter((name) => entries.has(name) && entries.get(name)?.[mark] === undefined),
  });
  const wanted = await marksWanted(
    {
      trusted: among("trusted", Object.keys(servers)),
      private: among("private", Object.keys({ ...servers, ...apis })),
    },
    options,
    asks,
  );
  if (!wanted) return undefined;

  const outcome: Outcome = { created: false, trusted: [], private: [], notes: [] };
  for (const mark of SERVER_MARKS) {
    for (const name of wanted[mark].filter((each) => !entries.get(each)?.[mark])) {
      if (orRefuse(file, () => addMark(file, name, mark))) outcome[mark].push(name);
      else outcome.notes.push(`To mark ${name} as ${mark}, set \`${mark}\` to true in its entry yourself.`);
    }
  }
  for (const flag of ["model", "starter"] as const) {
    if (options[flag] !== undefined) outcome.notes.push(`--${flag} applies only to a new config.`);
  }
  return outcome;
}

async function marksWanted(
  candidates: Record<Mark, Record<"known" | "undecided", string[]>>,
  options: Options,
  asks: boolean,
): Promise<Record<Mark, string[]> | undefined> {
  const trusted = await serversToMark("trusted", candidates.trusted, options.trust, asks);
  const secret = trusted && (await serversToMark("private", candidates.private, options.private, asks));
  return trusted && secret && { trusted, private: secret };
}
