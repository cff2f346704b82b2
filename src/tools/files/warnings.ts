import { addedLines } from "./patch.ts";

const MAX_WARNINGS = 10;
const MAX_LINE_LENGTH = 1000;
const CODE = /\.(?:[cm]?[jt]sx?|py|rb|php|go|(?:ba|z)?sh|ya?ml)$|(?:^|\/)(?:Dockerfile|Makefile)$/;

const SECRETS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|sk-|[sr]k_live_|npm_|AIza)(?=[\w-]*\d)[\w-]{20,}/,
  /:\/\/[^\s:/@]+:[^\s/@${<]{6,}@/,
  /(?:password|passwd|secret|token|api[_-]?key)\w*["']?\s*[:=]\s*["'](?=[^"']*\d)[^\s"'${<]{8,}["']/i,
];

const DANGERS: readonly [RegExp, string][] = [
  [/(?<![.\w])eval\(|\bnew Function\(/, "runs text as code"],
  [/\bexec(?:Sync)?\(\s*`[^`]*\$\{|\bos\.system\(|\bshell\s*[=:]\s*[Tt]rue\b/, "passes text to a shell"],
  [/\bpickle\.loads?\(|\byaml\.unsafe_load\(/, "loads data in a way that can run code"],
  [/\bverify\s*=\s*False\b|\brejectUnauthorized:\s*false\b|\bInsecureSkipVerify:\s*true\b/, "turns off TLS checks"],
  [/\b(?:curl|wget)\b[^|]*\|\s*(?:sudo\s+)?(?:ba|z)?sh\b/, "runs a download unseen"],
  [/\brm\s+-(?:rf|fr)\s+["']?(?:\/\*?|~\/?|\$HOME\/?)(?:["'\s]|$)/, "deletes a home or root folder"],
];

/** What looks risky in the lines that a write adds. A warning names the line, and never repeats it. */
export function warningsFor(path: string, before: string, after: string): string[] {
  const dangers = CODE.test(path) ? DANGERS : [];
  const warnings: string[] = [];
  for (const { number, text } of addedLines(before, after)) {
    const line = text.slice(0, MAX_LINE_LENGTH);
    if (SECRETS.some((pattern) => pattern.test(line))) {
      warnings.push(`line ${number} seems to hold a hard-coded secret. Read it from the environment instead.`);
    }
    const [, danger] = dangers.find(([pattern]) => pattern.test(line)) ?? [];
    if (danger) warnings.push(`line ${number} ${danger}. Use a safer way if there is one.`);
    if (warnings.length >= MAX_WARNINGS) break;
  }
  return warnings;
}
