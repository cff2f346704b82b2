export const APIS = ["anthropic", "google", "openai-chat", "openai-responses"] as const;
export type Api = (typeof APIS)[number];

export interface BuiltInProvider {
  api: Api;
  baseUrl: string;
  baseUrlVariable?: string;
  /** The first that is set is used. Empty for a provider that needs no key. */
  keyVariables: readonly string[];
  /** Without the provider's name in front. */
  defaultModel: string;
}

/** The providers that need no entry in the config. */
export const BUILT_IN_PROVIDERS: Readonly<
  Record<"anthropic" | "openai" | "google" | "openrouter" | "ollama", BuiltInProvider>
> = {
  anthropic: {
    api: "anthropic",
    baseUrl: "https://api.anthropic.com",
    baseUrlVariable: "ANTHROPIC_BASE_URL",
    keyVariables: ["ANTHROPIC_API_KEY"],
    defaultModel: "claude-sonnet-5-5",
  },
  openai: {
    api: "openai-responses",
    baseUrl: "https://api.openai.com/v1",
    baseUrlVariable: "OPENAI_BASE_URL",
    keyVariables: ["OPENAI_API_KEY"],
    defaultModel: "gpt-6.1-sol",
  },
  google: {
    api: "google",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    defaultModel: "gemini-3.8-flash",
  },
  openrouter: {
    api: "openai-chat",
    baseUrl: "https://openrouter.ai/api/v1",
    keyVariables: ["OPENROUTER_API_KEY"],
    defaultModel: "anthropic/claude-sonnet-5.5",
  },
  ollama: {
    api: "openai-chat",
    baseUrl: "http://127.0.0.1:11434/v1",
    baseUrlVariable: "OLLAMA_HOST",
    keyVariables: [],
    defaultModel: "qwen3",
  },
};

const BY_NAME = new Map<string, BuiltInProvider>(Object.entries(BUILT_IN_PROVIDERS));

export function builtInProvider(name: string): BuiltInProvider | undefined {
  return BY_NAME.get(name);
}
