import { BUILT_IN_PROVIDERS } from "../built-in.ts";
import { originOf, type Protocol } from "../protocol.ts";
import { clientOptions, sender, withoutVariable } from "../sdk.ts";
import { messagesAssembler } from "./reply.ts";
import { messagesEncoder } from "./request.ts";
import { nativesFor } from "./tools.ts";

/** The API requires a limit. */
const DEFAULT_MAX_OUTPUT = 16_384;

/** Anthropic Messages. */
export const anthropic: Protocol = {
  settings: ({ baseUrl, model, config }) => ({
    maxOutputTokens: config.maxOutputTokens ?? DEFAULT_MAX_OUTPUT,
    limitField: "max_tokens",
    ...(model.startsWith("claude") && config.nativeTools !== false && { nativeTools: true }),
    options: {
      // Other servers of this API may refuse the field.
      ...(baseUrl === BUILT_IN_PROVIDERS.anthropic.baseUrl && { cache_control: { type: "ephemeral" } }),
      ...config.options,
    },
  }),
  // Changing tools among the messages is newer than Claude 4.
  addsTools: ({ nativeTools, model }) => nativeTools === true && !/^claude-([a-z]+-)?[1-4]\b/.test(model),
  encoder: messagesEncoder,
  assembler: (settings, _, { tools }) => messagesAssembler(originOf(settings), nativesFor(settings, tools)),
  async connect(endpoint, fetch) {
    const send = await sender(endpoint, async () => {
      const { Anthropic } = await import("@anthropic-ai/sdk");
      const options = { ...clientOptions(endpoint, fetch), webhookKey: null, streamIdleTimeout: null };
      return withoutVariable("ANTHROPIC_CUSTOM_HEADERS", () => new Anthropic({ ...options, openTelemetry: false }));
    });
    const configured = endpoint.headers["anthropic-beta"] ?? [];
    return ({ body, betas }, signal) => {
      const headers = betas && { "anthropic-beta": [configured, betas].flat().join(",") };
      return send("/v1/messages", body, { headers, signal });
    };
  },
};
