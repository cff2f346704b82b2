import type { JsonObject } from "../../core/json.ts";
import { BUILT_IN_PROVIDERS } from "../built-in.ts";
import { claudeVersion } from "../claude.ts";
import { isServedBy } from "../endpoint.ts";
import type { Protocol } from "../protocol.ts";
import { clientOptions, sender, withoutVariable } from "../sdk.ts";
import { messagesAssembler } from "./reply.ts";
import { messagesEncoder } from "./request.ts";

/** The API requires a limit. Some servers refuse one that does not fit the window beside the request. */
const DEFAULT_MAX_OUTPUT = 16_384;
const SMALLEST_WINDOW = 200_000;

/** Anthropic Messages. Other servers of this API refuse fields that they do not know, so they get few unless asked. */
export const anthropic: Protocol = {
  settings(endpoint, contextWindow = SMALLEST_WINDOW) {
    const { baseUrl, model, config } = endpoint;
    const version = claudeVersion(model) ?? 0;
    const isAnthropic = baseUrl === BUILT_IN_PROVIDERS.anthropic.baseUrl;
    const cachesHistory = isAnthropic || (version > 0 && isServedBy(endpoint, "openrouter"));
    return {
      maxOutputTokens: config.maxOutputTokens ?? Math.min(DEFAULT_MAX_OUTPUT, Math.ceil(contextWindow / 4)),
      limitField: "max_tokens",
      ...(model.startsWith("claude") && config.nativeTools !== false && { nativeTools: true }),
      ...((config.files ?? (isAnthropic || version > 0)) && { files: true }),
      ...((config.strict ?? (isAnthropic && version >= 4.5)) && { strict: true }),
      // Where a gateway refuses to compact, the runtime writes its own summary.
      ...((config.serverCompaction ?? version >= 4.6) && { compacts: true }),
      // Every server of Claude takes a mark on a block. One on the last message would move, and so rewrite the history.
      ...(version > 0 &&
        !cachesHistory &&
        config.options?.cache_control === undefined && { traits: { cachesSystem: true } }),
      options: {
        ...(cachesHistory && { cache_control: { type: "ephemeral" } }),
        ...((config.serverCompaction ?? (isAnthropic && version >= 4)) && {
          context_management: clearing(contextWindow),
        }),
        ...config.options,
      },
    };
  },
  usesComputers: ({ baseUrl, model }) =>
    baseUrl === BUILT_IN_PROVIDERS.anthropic.baseUrl && (claudeVersion(model) ?? 0) >= 4.8,
  // Changing tools among the messages is newer than Claude 4.
  addsTools: ({ nativeTools, model }) => nativeTools === true && !/^claude-([a-z]+-)?[1-4]\b/.test(model),
  encoder: messagesEncoder,
  assembler: (settings, _, request) => messagesAssembler(settings, request),
  async connect(endpoint, transport) {
    const send = await sender(endpoint, transport, async () => {
      const { Anthropic } = await import("@anthropic-ai/sdk");
      const options = { ...clientOptions(endpoint), webhookKey: null, openTelemetry: false } as const;
      return {
        client: withoutVariable("ANTHROPIC_CUSTOM_HEADERS", () => new Anthropic(options)),
        errorOf: (...refusal) => Anthropic.APIError.generate(...refusal),
      };
    });
    const configured = endpoint.headers["anthropic-beta"] ?? [];
    return ({ body, betas }, signal) => {
      const headers = betas && { "anthropic-beta": [configured, betas].flat().join(",") };
      return send("/v1/messages", body, { headers, signal });
    };
  },
};

/** Each clearing costs the cache, so it comes late and frees much. */
function clearing(contextWindow: number): JsonObject {
  const tokens = (share: number) => ({ type: "input_tokens", value: Math.ceil(contextWindow * share) });
  const keep = { type: "tool_uses", value: 10 };
  return { edits: [{ type: "clear_tool_uses_20250919", trigger: tokens(0.6), clear_at_least: tokens(0.15), keep }] };
}
