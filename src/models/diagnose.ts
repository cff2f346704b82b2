/** These often come with status 429, as a rate limit does, but waiting a little does not help. */
const OUT_OF_QUOTA = [
  /insufficient_quota|billing_hard_limit|billing_not_active/, // OpenAI
  /billing_error|spend_limit_reached|credit balance|reached your specified .{0,20}usage limits/, // Anthropic
  /PerDay|credits are depleted|spending cap/, // Gemini
  /insufficient (credits|balance)|requires more credits/i, // OpenRouter, DeepSeek
  /too many tokens per day|ServiceQuotaExceeded/i, // Bedrock
];

const OVERFLOW = [
  /prompt is too long|request_too_large|exceed context limit/i, // Anthropic
  /context[ _](length|window|size)/i, // OpenAI, OpenRouter, llama.cpp, vLLM, Ollama
  /input token count.{0,40}exceeds/i, // Gemini
  /maximum (model|prompt) length|max_model_len/i, // vLLM, xAI
  /(input|prompt) (is )?too (long|large)|too many (input )?tokens/i, // Bedrock, Ollama, llama.cpp
  /too (many|much) (images|media)|maximum number of images|at most \d+ image|payload size exceeds/i, // Fewer images mend these.
];

/** Throttling is often worded like an overflow: "Too many tokens, please wait before trying again." */
const THROTTLED = /rate.?limit|throttl|please wait|per min/i;

const OVERFLOW_FIX = "The conversation is too long for this model: set its `contextWindow`, or use a larger one.";
const QUOTA_FIX = "The account is out of credit or quota: add to it, or use another model.";

interface Diagnosis {
  isOverflow: boolean;
  isOutOfQuota: boolean;
  /** What the user can do about either. Empty if it is neither. */
  fix: string;
}

/** What an error says about the request. `status` is 0 where there is none, and `text` is all of the error. */
export function diagnose(status: number, text: string): Diagnosis {
  const says = (wordings: RegExp[]) => wordings.some((wording) => wording.test(text));
  const isOutOfQuota = status === 402 || says(OUT_OF_QUOTA);
  const isTooLong = status === 413 || (status !== 429 && !THROTTLED.test(text) && says(OVERFLOW));
  const fix = isOutOfQuota ? QUOTA_FIX : isTooLong ? OVERFLOW_FIX : "";
  return { isOverflow: isTooLong && !isOutOfQuota, isOutOfQuota, fix };
}
