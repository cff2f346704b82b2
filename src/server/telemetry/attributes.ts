import type { Attributes } from "@opentelemetry/api";
import type { Cost, Outcome } from "../../core/journal/events.ts";
import type { CallState, RunState } from "../../core/journal/state.ts";
import type { ModelCall } from "../../core/model.ts";
import { shorten } from "../../core/text.ts";

// The GenAI conventions are not stable, and their package marks these names as moved. So they are spelt out here.

const MAX_NAME_LENGTH = 200;
const MAX_CONTENT_LENGTH = 16_000;
const PROVIDERS = new Map([["google", "gcp.gemini"]]);

/** A span's name, and the attributes that it starts with. */
export interface Heading {
  name: string;
  attributes: Attributes;
}

export function runHeading({ id, agent, principal }: RunState, tree: string): Heading {
  return heading("invoke_agent", agent, tree, {
    "gen_ai.agent.name": agent,
    "fairlead.run.id": id,
    "enduser.id": principal?.id,
  });
}

export function modelHeading(id: string, tree: string): Heading {
  const [, provider = "unknown", model = id] = /^([^/]+)\/(.+)$/s.exec(id) ?? [];
  return heading("chat", model, tree, {
    "gen_ai.provider.name": PROVIDERS.get(provider) ?? provider,
    "gen_ai.request.model": model,
  });
}

export function callHeading({ id, tool, attempt }: CallState, tree: string): Heading {
  const name = shorten(tool, MAX_NAME_LENGTH);
  return heading("execute_tool", name, tree, {
    "gen_ai.tool.name": name,
    "gen_ai.tool.call.id": id,
    "fairlead.call.effect": attempt?.effect,
  });
}

function heading(operation: string, subject: string, tree: string, more: Attributes): Heading {
  const attributes = { "gen_ai.operation.name": operation, "gen_ai.conversation.id": tree, ...more };
  return { name: `${operation} ${subject}`, attributes };
}

/** The conventions count cached tokens as input, where the journal keeps them apart. */
export function usageOf({ usage, usd }: Cost): Attributes {
  return {
    "fairlead.usd": usd,
    ...(usage && {
      "gen_ai.usage.input_tokens": usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens,
      "gen_ai.usage.output_tokens": usage.outputTokens,
      "gen_ai.usage.cache_read.input_tokens": usage.cacheReadTokens,
      "gen_ai.usage.cache_creation.input_tokens": usage.cacheWriteTokens,
    }),
  };
}

/** Attributes that hold what was said. A model's own words are not redacted in the journal, so all are redacted here. */
export class Content {
  readonly #redact: (text: string) => string;

  constructor(redact: (text: string) => string) {
    this.#redact = redact;
  }

  text(value: unknown): string {
    return shorten(this.#redact(typeof value === "string" ? value : JSON.stringify(value ?? null)), MAX_CONTENT_LENGTH);
  }

  /** What the user has said since the last reply. Results are on their own spans. */
  request({ history }: RunState): Attributes {
    const messages = history
      .slice(history.findLastIndex(({ role }) => role === "assistant") + 1)
      .filter((message) => message.role === "user")
      .map(({ text }) => ({ role: "user", parts: [{ type: "text", content: this.text(text) }] }));
    return messages.length > 0 ? { "gen_ai.input.messages": JSON.stringify(messages) } : {};
  }

  reply({ text, calls, finish }: { text: string; calls: readonly ModelCall[]; finish: string }): Attributes {
    const parts = [
      ...(text === "" ? [] : [{ type: "text", content: this.text(text) }]),
      ...calls.map(({ id, name }) => ({ type: "tool_call", id, name: this.text(name) })),
    ];
    return { "gen_ai.output.messages": JSON.stringify([{ role: "assistant", parts, finish_reason: finish }]) };
  }

  call({ input }: CallState, outcome: Outcome): Attributes {
    return {
      "gen_ai.tool.call.arguments": this.text(input),
      ...(outcome.status === "ok" && { "gen_ai.tool.call.result": this.text(outcome.text ?? outcome.output) }),
    };
  }
}
