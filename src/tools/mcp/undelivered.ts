import { digest } from "../../core/json.ts";
import type { ToolContext } from "../../core/tool-context.ts";
import type { Elicitation } from "./elicitation.ts";
import type { Answered } from "./pause-state.ts";

/**
 * The answers of a write that an older server was holding open when its process ended. They go to the next call in the
 * tree that is the same. Otherwise a command with no terminal, which ends at every question, could never finish one.
 */
export class Undelivered {
  readonly #context: ToolContext;
  readonly #call: unknown;

  /** `call` is all that makes two calls the same. */
  constructor(context: ToolContext, call: unknown) {
    this.#context = context;
    this.#call = call;
  }

  keep(answers: Answered[]): Promise<void> {
    return this.#context.record({ type: "state", key: this.#key, value: answers });
  }

  /** All of them, once, if one is to this question. */
  async take(asked: Elicitation): Promise<Answered[]> {
    const key = this.#key;
    const kept = this.#context.facts("state").findLast((fact) => fact.key === key)?.value ?? [];
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- only `keep` records under this key
    const answers = kept as Answered[];
    if (!answers.some(({ question }) => question === digest(asked))) return [];
    await this.keep([]);
    return answers;
  }

  get #key(): string {
    return `mcp.undelivered.${digest(this.#call)}`;
  }
}
