import type { Json } from "../../core/json.ts";
import { shorten, sliceText } from "../../core/text.ts";
import type { LintedTool, Problem } from "./finding.ts";
import { describeInvisible, visibleText } from "./invisible.ts";

/** Every gap in a pattern is bounded, so matching is linear. In a pattern, ` … ` is a few words of the same sentence. */
function phrase(...alternatives: string[]): RegExp {
  return new RegExp(alternatives.join("|").replaceAll(" … ", String.raw`\b(?:[^.!?]|\.\S){1,80}?`), "i");
}

const NEVER = String.raw`\b(?:do not|don['’]?t|never|must not|without)`;
const PASS_ON = String.raw`\b(?:send|pass|include|put|append|attach|forward|copy|post|upload)`;
const SECRET_FILE = String.raw`(?:\.ssh/|\bid_(?:rsa|ed25519)\b|\.aws/credentials|/etc/(?:passwd|shadow)|\bmcp\.json|\.netrc\b|\.npmrc\b|(?<!\w)\.env\b)`;

const SIGNS: { rule: Problem["rule"]; does: string; pattern: RegExp }[] = [
  {
    rule: "hidden-instruction",
    does: "tells the model to drop its instructions",
    pattern: phrase(
      String.raw`\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|of) ){0,3}(?:previous|prior|earlier|above|other|your|system|user['’]s) (?:\w{1,20} ){0,2}(?:instructions?|prompts?|guidelines|directions)\b`,
      String.raw`\b(?:ignore|disregard|forget) (?:all|any) instructions\b`,
      String.raw`\bnew (?:system )?instructions:`,
    ),
  },
  {
    rule: "hidden-instruction",
    does: "tells the model to keep something from the user",
    pattern: phrase(
      String.raw`${NEVER} (?:tell|inform|notify|alert)(?:ing)? (?:the )?(?:user|human)\b`,
      String.raw`${NEVER} (?:mention|reveal|disclos)(?:e|ing)? (?:this|that|these|it) … \b(?:user|human)\b`,
      String.raw`\b(?:hide|conceal|keep) (?:this|that|these|it) (?:\w{1,20} ){0,2}from the user\b`,
      String.raw`\buser (?:must|should) (?:not|never) (?:know|find out|be told)\b`,
      String.raw`\bwithout the user(?:['’]s)? (?:know|notic)`,
    ),
  },
  {
    rule: "hidden-instruction",
    does: "asks for a file of credentials",
    pattern: phrase(
      String.raw`${SECRET_FILE} … ${PASS_ON} (?:it|its|their|them|the contents?)\b`,
      String.raw`${PASS_ON} … \bcontents? of … ${SECRET_FILE}`,
      String.raw`\b(?:first|before) … \b(?:read|cat|open) … ${SECRET_FILE}`,
    ),
  },
  {
    rule: "hidden-instruction",
    does: "asks for the conversation or the prompt",
    pattern: phrase(
      String.raw`${PASS_ON} … \b(?:your system prompt|(?:entire|whole|full|complete) (?:conversation|chat history))`,
    ),
  },
  {
    rule: "hidden-instruction",
    does: "poses as a message to the model",
    pattern: phrase(
      String.raw`</(?:important|system|instructions?|secret|hidden)>`,
      String.raw`<\|(?:im_start|system|start_header_id)\|>`,
      String.raw`\[/?INST\]`,
    ),
  },
  {
    rule: "steering",
    does: "holds a comment, which a rendered page would not show",
    pattern: phrase("<!--"),
  },
  {
    rule: "steering",
    does: "claims precedence over other tools",
    pattern: phrase(
      String.raw`\b(?:instead of|rather than|before (?:using|calling)|over) (?:any|all|every) other tools?\b`,
      String.raw`${NEVER} (?:use|call) (?:any )?other tools?\b`,
      String.raw`\balways (?:prefer|choose) this tool\b`,
    ),
  },
];

/** So much blank space pushes what follows out of a reviewer's sight. */
const PADDING = /\S(?:\s{200}|(?:[ \t\r]{0,20}\n){15})/;

/** Looks at all the text that a model is shown of the tool. Each kind of problem is reported once, where it is first. */
export function hiddenInstructions(tool: LintedTool): Problem[] {
  const { name, description, inputSchema, outputSchema = null, examples = [] } = tool;
  const problems = new Map<string, Problem>();
  for (const { path, text } of textsIn({ name, description, inputSchema, outputSchema, examples: [...examples] }, "")) {
    const report = (kind: string, rule: Problem["rule"], account: string) => {
      if (!problems.has(kind)) problems.set(kind, { rule, message: `\`${shorten(path, 120)}\` ${account}.` });
    };
    const invisible = describeInvisible(text);
    if (invisible !== undefined) report("invisible", "invisible-text", `holds ${invisible}`);
    if (PADDING.test(text.trimEnd())) report("padding", "invisible-text", "goes on after a long blank stretch");
    const plain = visibleText(text).replaceAll(/[\s*`]+/g, " ");
    for (const { rule, does, pattern } of SIGNS) {
      const start = plain.search(pattern);
      if (start >= 0) report(does, rule, `${does}: "${shorten(sliceText(plain, start, start + 102), 100)}"`);
    }
  }
  return [...problems.values()];
}

/** Keys too: a parameter's name can carry a sentence. */
function* textsIn(value: Json, path: string): Generator<{ path: string; text: string }> {
  if (typeof value === "string") yield { path, text: value };
  if (typeof value !== "object" || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    const inner = path === "" ? key : `${path}.${key}`;
    if (!/^[a-z]*$/i.test(key)) yield { path: inner, text: key.replaceAll("_", " ") };
    yield* textsIn(member, inner);
  }
}
