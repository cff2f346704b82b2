import { locateStore } from "../../config/places.ts";
import { FairleadError } from "../../core/errors.ts";
import { type ApiKey, type Role, ROLES } from "../../core/records.ts";
import { suggest } from "../../core/text.ts";
import { escapeLine } from "../../display/escape.ts";
import { EXIT } from "../exit-codes.ts";
import { withRuntime } from "../open.ts";
import type { GlobalOptions } from "../options.ts";
import { IN_MEMORY, withStore } from "../store.ts";
import { formatTime, joinFacts } from "../terminal/format.ts";
import { clip, paragraph, table } from "../terminal/layout.ts";
import { printResult, stderr } from "../terminal/output.ts";
import { dim, green } from "../terminal/style.ts";
import { warn } from "../terminal/warn.ts";
import { parseList } from "../values.ts";

interface CreateOptions extends GlobalOptions {
  role?: string[];
  name?: string;
  expires?: number;
}

export function listKeys(options: GlobalOptions): Promise<number> {
  return withStore(options, async (runtime) => {
    const keys = await runtime.keys.list();
    printResult(options, keys, () => [
      keys.length === 0
        ? "There are no API keys. To make one: fairlead keys create PRINCIPAL"
        : table(["KEY", "PRINCIPAL", "ROLES", "STATUS", "NAME"], keys.map(cellsOf), stack),
    ]);
    return EXIT.done;
  });
}

/** Standard output is the token alone, so that a shell can capture it. */
export async function createKey(options: CreateOptions, principal: string): Promise<number> {
  const { role = ["run"], name, expires: expiresInMs } = options;
  const roles = readRoles(role);
  const store = await lastingStore(options, "key");
  const { key, token } = await withRuntime({ store }, ({ keys }) =>
    keys.create({ principal, roles, name, expiresInMs }),
  );
  if (!options.json) {
    const until = key.expiresAt === undefined ? "" : `, until ${formatTime(key.expiresAt)}`;
    const what = `Created ${key.id} for ${key.principal} (${key.roles.join(", ")})${until}.`;
    stderr.print([paragraph(`${what} Its token is not shown again:`)]);
  }
  printResult(options, { ...key, token }, () => [token]);
  if (roles.includes("admin")) {
    warn("An admin can approve its own calls. Keep this key for a person: an agent's needs only `run`.");
  }
  return EXIT.done;
}

export function revokeKey(options: GlobalOptions, id: string): Promise<number> {
  return withStore(options, async (runtime) => {
    const key = await runtime.keys.revoke(id);
    printResult(options, key, () => [paragraph(`Revoked ${key.id}, a key of ${key.principal}.`)]);
    return EXIT.done;
  });
}

/** The config's store, which need not exist yet. */
export async function lastingStore({ config: file }: GlobalOptions, noun: "key" | "link"): Promise<string> {
  const { store } = await locateStore({ cwd: process.cwd(), file });
  if (store !== IN_MEMORY) return store;
  throw new FairleadError("usage", `The config's \`store\` is in memory, where a ${noun} would not last. Name a file.`);
}

export function readRoles(flags: readonly string[]): Role[] {
  return flags.flatMap(parseList).map(readRole);
}

function readRole(text: string): Role {
  const role = ROLES.find((each) => each === text);
  if (role) return role;
  throw new FairleadError("usage", `There is no role \`${text}\`.${suggest(text, ROLES)}`);
}

function cellsOf(key: ApiKey): string[] {
  return [key.id, escapeLine(key.principal), key.roles.join(","), statusOf(key), escapeLine(key.name ?? "")];
}

function statusOf({ revokedAt, expiresAt }: ApiKey): string {
  if (revokedAt !== undefined) return dim("revoked");
  if (expiresAt === undefined) return green("active");
  return expiresAt <= Date.now() ? dim("expired") : green(`until ${formatTime(expiresAt).slice(0, 16)}`);
}

function stack([id, principal, roles, status, name]: readonly string[], columns: number): string[] {
  return [`${id}  ${status}`, `  ${clip(joinFacts(principal, roles, name), columns - 2)}`];
}
