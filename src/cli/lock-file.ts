import { existsSync } from "node:fs";
import { rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Config } from "../config/config.ts";
import { readText } from "../config/text-file.ts";
import { FairleadError, messageOf } from "../core/errors.ts";
import { showJson } from "../display/escape.ts";
import { type Definitions, definitionsOf, LOCK_FILE, lockOf, parseLock } from "../tools/lock/lock.ts";
import { agentIn, configFor } from "./config.ts";
import type { AgentOptions, GlobalOptions } from "./options.ts";
import { listToolsOf } from "./tool-listing.ts";

const MAX_BYTES = 100_000_000;

/** A config's lock file, and the tools that belong in it. */
export class LockFile {
  readonly path: string;
  readonly #config: Config;
  readonly #options: AgentOptions;

  private constructor(config: Config, options: AgentOptions) {
    this.path = join(config.dir, LOCK_FILE);
    this.#config = config;
    this.#options = options;
  }

  /** Built-in tools are left out: Fairlead's version fixes them, and their descriptions depend on the machine. */
  static async open(options: GlobalOptions & AgentOptions): Promise<LockFile> {
    if (options.agent !== undefined || options.builtins !== undefined) {
      const scope = "The lock file covers every agent's tools, and no built-in ones.";
      throw new FairleadError("usage", `${scope} Leave out --agent and --builtins.`);
    }
    const config = await configFor({ config: options.config, builtins: [], worktree: false });
    if (config.file !== undefined) return new LockFile(config, options);
    throw new FairleadError("usage", "There is no config here. Run `fairlead init`, or name one with --config.");
  }

  /** With no model, which would adapt the schemas to its provider. */
  async current(): Promise<{ definitions: Definitions; outages: string[]; warnings: string[] }> {
    const agent = { ...agentIn(this.#config, {}), model: undefined };
    const { tools, outages, warnings } = await listToolsOf(this.#config, agent, this.#options);
    return { definitions: definitionsOf(tools), outages, warnings };
  }

  async read(): Promise<Definitions | undefined> {
    return existsSync(this.path) ? parseLock(this.path, await readText(this.path, MAX_BYTES)) : undefined;
  }

  /** Invisible characters are spelt out, so that a review shows them. */
  async write(definitions: Definitions): Promise<void> {
    const text = `${showJson(lockOf(definitions), 2)}\n`;
    if (Buffer.byteLength(text) > MAX_BYTES) {
      throw new FairleadError("usage", "The tools' definitions come to over 100 MB. Leave some out of the config.");
    }
    const temporary = `${this.path}.${process.pid}.tmp`;
    try {
      await writeFile(temporary, text, { flag: "wx" });
      await rename(temporary, this.path);
    } catch (error) {
      await rm(temporary, { force: true });
      throw new FairleadError("usage", `${this.path} could not be written: ${messageOf(error)}.`);
    }
  }
}
