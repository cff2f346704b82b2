import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { SERVER_BLOCKS } from "../../../config/servers.ts";
import { FairleadError } from "../../../core/errors.ts";
import { dotenvLine } from "./credentials.ts";

/** A file that is to be added to, byte for byte. */
export function readUtf8(file: string): string {
  const bytes = readFileSync(file);
  const text = bytes.toString();
  if (bytes.equals(Buffer.from(text)) && !text.includes("\0")) return text;
  throw new FairleadError("usage", `${file} is not UTF-8, so nothing can be added to it. Save it as UTF-8.`);
}

/** The config's text with these servers and prompts in it. Every byte that it had stays. */
export function withServers(text: string, servers: ReadonlyMap<string, object>, inputs: readonly object[]): string {
  const block = SERVER_BLOCKS.find((path) => nodeAt(text, path)?.type === "object") ?? SERVER_BLOCKS[0];
  const members = [...servers].map(([name, entry]) => `${JSON.stringify(name)}: ${JSON.stringify(entry, null, 2)}`);
  const prompts = inputs.map((input) => JSON.stringify(input));
  return insert(insert(text, block, members, "{}"), ["inputs"], prompts, "[]");
}

function nodeAt(text: string, path: readonly string[]) {
  const root = parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, [...path]);
}

/** Puts items at the start of the object or list at `path`. One that is missing is made, at the top level. */
function insert(text: string, path: readonly string[], items: string[], empty: "{}" | "[]"): string {
  if (items.length === 0) return text;
  const node = nodeAt(text, path);
  if (!node) {
    const made = path.length === 0 ? `${text}\n{}\n` : insert(text, [], [`"${path.join()}": ${empty}`], "{}");
    return insert(made, path, items, empty);
  }
  const { offset, length, children } = node;
  if (!children) return insert(text.slice(0, offset) + empty + text.slice(offset + length), path, items, empty);
  const indent = "  ".repeat(path.length);
  const lines = `\n${items.join(",\n")}`.replaceAll("\n", `\n${indent}  `);
  const end = children.length > 0 ? "," : length === 2 ? `\n${indent}` : "";
  const added = (lines + end).replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
  return text.slice(0, offset + 1) + added + text.slice(offset + 1);
}

/** In one step, and through a link. */
export function replaceFile(file: string, text: string): void {
  const real = realpathSync(file);
  const temporary = `${real}.${crypto.randomUUID()}.tmp`;
  writeFileSync(temporary, text, { flag: "wx", mode: statSync(real).mode });
  renameSync(temporary, real);
}

/** Throws if the variables cannot safely be added to the .env in `dir`. Else gives the function that adds them. */
export function prepareDotenv(dir: string, variables: Record<string, string>): () => void {
  const entries = Object.entries(variables);
  if (entries.length === 0) return () => {};
  const file = join(dir, ".env");
  const refuse = (problem: string, fix: string) =>
    new FairleadError(
      "usage",
      `Credentials would go in ${file}, but ${problem}. ${fix}, or use --config in another folder.`,
    );
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw refuse("that is a folder", "Rename it");
  const tracked = ["-c", "core.fsmonitor=false", "ls-files", "--error-unmatch", ".env"];
  if (spawnSync("git", tracked, { cwd: dirname(file), stdio: "ignore" }).status === 0)
    throw refuse("git tracks that file", "Run `git rm --cached .env`");

  const text = existsSync(file) ? readUtf8(file) : "";
  const lines = entries.map(([name, value]) => `${dotenvLine(name, value)}\n`).join("");
  const added = (text === "" || text.endsWith("\n") ? "" : "\n") + lines;
  const read = parseEnv(text + added);
  if (entries.some(([name, value]) => read[name] !== value))
    throw refuse("lines after its last would be misread", "Close its open quote, or remove its stray line");
  return () => {
    if (existsSync(file)) chmodSync(file, 0o600);
    appendFileSync(file, added, { mode: 0o600 });
  };
}
