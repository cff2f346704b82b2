// The build replaces this module with a bundle of what it exports.
export { Anthropic } from "@anthropic-ai/sdk";
