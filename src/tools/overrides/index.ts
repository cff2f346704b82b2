import { isRecord } from "../../core/json.ts";
import { isStandardSchema } from "../../core/schema/schema.ts";
import { glob, suggestClosest } from "../../core/text.ts";
import { Throttle } from "../../core/throttle.ts";
import { legalName } from "../../core/tool-name.ts";
import type { LeafTool, Tool } from "../../core/tool.ts";
import type { Toolset } from "../../core/toolset.ts";
import type { Tools } from "../combine.ts";
import { namesOf } from "../names.ts";
import { missingHooks, reshape } from "../reshape.ts";
import { hooksOf } from "./hooks.ts";
import { checkOverrides, LOOK_UP_KEYS, THROTTLE_KEYS, type ToolOverride, type ToolOverrides } from "./options.ts";
import { ThrottleChain } from "./throttle-chain.ts";

export type { ToolOverride, ToolOverrides } from "./options.ts";

type Throttles = Partial<Record<(typeof THROTTLE_KEYS)[number], Throttle>>;

const NO_LOOK_UPS = { reconcile: undefined, verify: undefined, fingerprint: undefined, preview: undefined };

interface Rule {
  pattern: string;
  matches: (name: string) => boolean;
  override: ToolOverride;
  /** One for each field, shared by all the tools that take that field from this pattern. */
  throttles: Throttles;
}

/** The same tools, with what their author did not declare. Throws at once if an override is malformed. */
export function overrideTools(tools: Tools, overrides: ToolOverrides): Required<Toolset<Tool>> {
  checkOverrides(overrides);
  const rules = Object.entries(overrides).map(toRule);
  const lookUps = new Set(rules.flatMap(({ override }) => LOOK_UP_KEYS.map((key) => override[key]?.tool)));

  return reshape(tools, (listed) => {
    const warnings: string[] = [];
    const entries = Object.entries(listed).flatMap(([name, tool]): [string, Tool][] => {
      const matching = rules.filter(({ matches }) => namesOf(name).some(matches));
      const isLookUp = namesOf(name).some((each) => lookUps.has(each));
      if (matching.length === 0 && !isLookUp) return [[name, tool]];
      const override: ToolOverride = Object.assign({}, ...matching.map((rule) => rule.override));
      const throttles: Throttles = Object.assign({}, ...matching.map((rule) => rule.throttles));
      if (override.hidden) return [];
      // A wide pattern must not send a look-up to look itself up.
      const own = isLookUp ? { effect: "read" as const, ...override, ...NO_LOOK_UPS } : override;
      return [[name, apply(name, tool, own, throttles, (message) => warnings.push(message))]];
    });
    const result = Object.fromEntries(entries);
    const names = Object.keys(listed).flatMap(namesOf);
    const unmatched = rules
      .filter(({ matches }) => !names.some(matches))
      .map(({ pattern }) => `The override of \`${pattern}\` matches no tool.${suggestClosest(pattern, names)}`);
    return { tools: result, warnings, absences: [...unmatched, ...missingHooks(result)] };
  });
}

function toRule([pattern, given]: [string, ToolOverride]): Rule {
  const override = defined(given);
  const throttled = THROTTLE_KEYS.filter((key) => override[key] !== undefined);
  const throttles = Object.fromEntries(
    throttled.map((key) => [key, new Throttle({ [key]: override[key] }, `pattern ${pattern}`)]),
  );
  return { pattern, matches: glob(pattern), override, throttles };
}

function apply(
  name: string,
  tool: Tool,
  override: ToolOverride,
  throttles: Throttles,
  warn: (message: string) => void,
): Tool {
  const { concurrent, polling, exposure, examples, untrusted, outward } = override;
  const common = defined({ concurrent, polling, exposure, examples, untrusted, private: override.private });
  const { effect, idempotent, timeoutMs, retry, fallback, usd, idempotencyArgument } = override;
  if (tool.kind !== "leaf") return { ...tool, ...common };
  const keyed = idempotencyArgument === undefined ? tool : withKeyArgument(tool, idempotencyArgument);
  if (!keyed) {
    warn(
      `\`${legalName(name)}\` has no argument \`${idempotencyArgument}\` in a plain JSON Schema, so it gets no idempotency key.`,
    );
  }
  const links = [tool.throttle, ...THROTTLE_KEYS.map((key) => throttles[key])].filter((link) => link !== undefined);
  const throttle = links.length > 1 ? new ThrottleChain(links) : links[0];
  return {
    ...(keyed ?? tool),
    ...common,
    ...defined({ effect, idempotent, timeoutMs, retry, fallback, usd, throttle, outward }),
    ...hooksOf(tool, override),
  };
}

/** Nothing if the tool does not declare the argument: it would ignore the key, and a repeat would not be harmless. */
function withKeyArgument(tool: LeafTool, argument: string): LeafTool | undefined {
  if (isStandardSchema(tool.inputSchema)) return undefined;
  const { properties, required } = tool.inputSchema;
  if (!isRecord(properties) || !Object.hasOwn(properties, argument)) return undefined;
  return {
    ...tool,
    idempotent: true,
    inputSchema: {
      ...tool.inputSchema,
      properties: Object.fromEntries(Object.entries(properties).filter(([key]) => key !== argument)),
      ...(Array.isArray(required) && { required: required.filter((key) => key !== argument) }),
    },
    execute: (input, context) =>
      tool.execute({ ...(isRecord(input) && input), [argument]: context.idempotencyKey }, context),
  };
}

/** A copy without the fields that are `undefined`, which would otherwise win when it is spread. */
function defined<T extends object>(object: T): Partial<T> {
  const copy: Partial<T> = { ...object };
  for (const key in copy) if (copy[key] === undefined) delete copy[key];
  return copy;
}
