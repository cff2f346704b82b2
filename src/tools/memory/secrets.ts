import type { ToolContext } from "../../core/tool-context.ts";

/** Credentials that give themselves away, for those that the runtime was never told of. */
const SHAPES = [
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/,
  /\b(AKIA|ASIA)[A-Z0-9]{16}\b/,
  /\b(gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30}|glpat-[\w-]{20}|npm_[A-Za-z0-9]{36})/,
  /\b(sk-(ant|proj|or)-[\w-]{20}|sk-[A-Za-z0-9]{32}|[sr]k_live_[A-Za-z0-9]{20}|whsec_[A-Za-z0-9+/]{24})/,
  /\b(xox[abprs]-\d[\w-]{20}|AIza[\w-]{35})/,
  /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20}/,
];

export function holdsSecret(text: string, context: Pick<ToolContext, "redact">): boolean {
  return context.redact(text) !== text.toWellFormed() || SHAPES.some((shape) => shape.test(text));
}
