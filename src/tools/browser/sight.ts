import { digest, type JsonObject } from "../../core/json.ts";
import { plural, shorten } from "../../core/text.ts";
import { type Credentials, MASK, squeeze } from "./credentials.ts";
import type { Judgement } from "./judge.ts";
import { originOf } from "./origins.ts";
import type { Description } from "./probe/index.ts";
import type { Target } from "./targets.ts";
import type { Plan, Turn } from "./turn.ts";

const MAX_FIELDS = 40;

/** The target as rules and approvers see it. For a write it has all that the approval is bound to, and nothing else of the page. */
export function sight({ browser: { credentials } }: Turn, target: Target, judgement: Judgement): Plan["sighting"] {
  const { effect, reason, submits, isBlind } = judgement;
  const { origin, id: document, href } = target;
  const form = submits ? target.form : undefined;
  const sendsTo = originOf(form?.action ?? href ?? "") ?? origin;
  const on: JsonObject = {
    origin,
    role: isBlind || !target.isIdentified ? "" : target.role,
    name: isBlind ? "" : target.name,
    document,
    ...(sendsTo !== origin && { sendsTo }),
  };
  if (effect !== "write") return { on, effect };
  const item = credentials.line(target.item, 300);
  const details = {
    url: credentials.url(target.frame.url()),
    ...(item !== "" && { item }),
    ...(href !== undefined && { href: credentials.url(href) }),
    ...(form && { form: formShown(form, credentials) }),
  };
  return { on: { ...on, ...details }, effect, reason };
}

/** What is cut short is bound by a digest all the same. */
function formShown({ action, method, fields }: NonNullable<Description["form"]>, credentials: Credentials): JsonObject {
  const bounded = (text: string) => (text.length > 300 ? `${shorten(text, 300)} (${digest(text).slice(0, 12)})` : text);
  const all = fields.map(({ name, value, isHidden }) => {
    const shown = isHidden && value !== "" ? MASK : credentials.scrub(value);
    return `${credentials.scrub(squeeze(name))}=${shown}`;
  });
  const rest = all.slice(MAX_FIELDS);
  const more =
    rest.length > 0 ? [`and ${plural(rest.length, "more field")} (${digest(rest.join("\n")).slice(0, 12)})`] : [];
  return {
    method: credentials.line(method, 10),
    action: credentials.url(action),
    fields: [...all.slice(0, MAX_FIELDS).map(bounded), ...more],
  };
}
