import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname, join, resolve } from "node:path";
import { readDotenv } from "../../config/dotenv.ts";
import { findConfig } from "../../config/read.ts";
import { FairleadError, messageOf } from "../../core/errors.ts";
import { suggest } from "../../core/text.ts";
import { EXIT } from "../exit-codes.ts";
import { ignoreState } from "../init/ignore.ts";
import { checkModelName, keyAdvice, modelChoices } from "../init/models.ts";
import { renderConfig, type StarterName, STARTERS } from "../init/template.ts";
import { addTrust } from "../init/trust.ts";
import { configFor } from "../open.ts";
import { type GlobalOptions, invocation } from "../options.ts";
import { escapeLine } from "../terminal/escape.ts";
import { shortPath } from "../terminal/format.ts";
import { commandLine, paragraph } from "../terminal/layout.ts";
import { canPrompt, printResult, stderr } from "../terminal/output.ts";
import { choose, confirm } from "../terminal/prompts.ts";
import { dim, MARKS } from "../terminal/style.ts";

interface Options extends GlobalOptions {
  model?: string;
  starter?: StarterName;
  trust?: string[] | true;
  yes?: boolean;
}

interface Outcome {
  created: boolean;
  model?: string;
  starter?: StarterName;
  /** The servers that were newly marked as trusted. */
  trusted: string[];
  /** What is left for the person to do. */
  notes: string[];
}

export async function init(options: Options): Promise<number> {
  const cwd = process.cwd();
  const file = resolve(options.config ?? findConfig({ cwd }) ?? "fairlead.json");
  const asks = canPrompt(options) && !options.yes;
  const outcome = await (existsSync(file) ? amend(file, options, asks) : create(file, options, asks));
  if (!outcome) {
    stderr.print(["Nothing was written."]);
    return EXIT.stopped;
  }
  const ignored = orRefuse(".gitignore", () => ignoreState(dirname(file)));
  const { created, model, trusted, notes } = outcome;
  const fairlead = invocation(options);
  const done = (text: string) => paragraph(text, `${MARKS.ok} `);
  printResult(options, { file, ...outcome, ignored }, () => [
    asks && "",
    done(created ? `Wrote ${shortPath(file)}, with ${model}.` : `${shortPath(file)} exists already, and is kept.`),
    ...trusted.map((name) => done(`The read-only tools of ${name} will run without asking.`)),
    ignored.length > 0 && done(`Added ${ignored.join(" and ")} to .gitignore.`),
    ...notes.map((note) => paragraph(note, `${MARKS.warning} `)),
    "",
    "Next:",
    commandLine(`${fairlead} doctor`),
    commandLine(`${fairlead} run "What can you do?"`),
  ]);
  return EXIT.done;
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
  const trusted = await serversToTrust(server ? [starter] : [], server ? [starter] : [], options, asks);
  if (!trusted) return undefined;

  orRefuse(file, () => {
    mkdirSync(join(dirname(file), folder ?? ""), { recursive: true });
    writeFileSync(file, renderConfig({ file, model, starter, isTrusted: trusted.length > 0 }), { flag: "wx" });
  });
  return { created: true, model, starter, trusted, notes: keyAdvice(model, env) };
}

async function amend(file: string, options: Options, asks: boolean): Promise<Outcome | undefined> {
  const { servers } = await configFor({ config: file });
  const undecided = Object.entries(servers)
    .filter(([, server]) => server.status === "enabled" && server.options.trusted === undefined)
    .map(([name]) => name);
  const wanted = await serversToTrust(Object.keys(servers), undecided, options, asks);
  if (!wanted) return undefined;

  const outcome: Outcome = { created: false, trusted: [], notes: [] };
  for (const name of wanted) {
    const server = servers[name];
    if (server?.status === "enabled" && server.options.trusted) continue;
    if (orRefuse(file, () => addTrust(file, name))) outcome.trusted.push(name);
    else outcome.notes.push(`To trust ${name}, set \`trusted\` to true in its entry yourself.`);
  }
  for (const flag of ["model", "starter"] as const) {
    if (options[flag] !== undefined) outcome.notes.push(`--${flag} applies only to a new config.`);
  }
  return outcome;
}

/** Trust is given only by name, by `--trust` or by an answer: `--yes` gives none. */
async function serversToTrust(
  known: string[],
  undecided: string[],
  { trust }: Options,
  asks: boolean,
): Promise<string[] | undefined> {
  if (trust === true) return undecided;
  const unknown = trust?.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new FairleadError("usage", `There is no server named \`${unknown}\`.${suggest(unknown, known)}`);
  }
  if (trust || !asks || undecided.length === 0) return trust ?? [];

  const why = "Every call to a server asks first. Trust one, and the tools that it marks as read-only do not ask.";
  stderr.print(["", paragraph(why, "", dim)]);
  const trusted: string[] = [];
  for (const name of undecided) {
    const answer = await confirm(`Trust ${escapeLine(name)}?`);
    if (answer === undefined) return undefined;
    if (answer) trusted.push(name);
  }
  return trusted;
}

function orRefuse<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new FairleadError("usage", `${file} could not be written: ${messageOf(error)}.`);
  }
}
