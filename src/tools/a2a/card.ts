import { AgentCard, type AgentInterface } from "@a2a-js/sdk";
import { isLegacyAgentCard, parseLegacyAgentCard } from "@a2a-js/sdk/compat/v0_3/client";
import { messageOf } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { delimit } from "../../core/labels.ts";
import type { Secrets } from "../../core/secrets.ts";
import { plural, shorten } from "../../core/text.ts";
import { visibleText } from "../lint/invisible.ts";
import { asGiven } from "./auth.ts";
import { fetcher } from "./http.ts";
import { isAllowed, type Settings } from "./options.ts";

const CARD_TIMEOUT_MS = 10_000;
const MAX_CARD_BYTES = 1_000_000;
const MAX_SKILLS = 12;
const BINDINGS = ["JSONRPC", "HTTP+JSON"];

/** A card is public as a rule, so credentials go with the request only once it has been refused without them. */
export async function fetchCard(settings: Settings, secrets: Secrets): Promise<AgentCard> {
  const url = new URL(settings.url);
  if (!url.pathname.endsWith(".json")) url.pathname = `${url.pathname.replace(/\/+$/, "")}/.well-known/agent-card.json`;
  const signal = AbortSignal.timeout(Math.min(settings.timeoutMs, CARD_TIMEOUT_MS));
  const init = { headers: { accept: "application/json", "a2a-version": "1.0" }, signal };
  const bounds = { origin: url.origin, maxBytes: MAX_CARD_BYTES, secrets };
  const given = asGiven(settings);
  let text: string;
  try {
    const response = await fetcher([], bounds)(url, init).catch((error: unknown) => {
      if (given.length === 0 || !isRecord(error) || error.kind !== "permission") throw error;
      return fetcher(given, bounds)(url, init);
    });
    text = await response.text();
  } catch (error) {
    throw new Error(`Its card could not be fetched: ${messageOf(error)}`, { cause: error });
  }
  return parseCard(secrets.redact(text));
}

/** Reads a card of either version. */
export function parseCard(text: string): AgentCard {
  try {
    const json: unknown = JSON.parse(text);
    if (!isRecord(json)) throw new Error("it is not an object");
    // The way through JSON gives the fields of an older card their types, which its converter takes on trust.
    return AgentCard.fromJSON(isLegacyAgentCard(json) ? AgentCard.toJSON(parseLegacyAgentCard(json)) : json);
  } catch (error) {
    // oxlint-disable-next-line preserve-caught-error -- the cause would show the card's text unbounded
    throw new Error(`What \`url\` leads to is not an agent card: ${oneLine(messageOf(error), 200)}`);
  }
}

/** The card's first interface that we speak, in the newest version, with that version as `1.0` or `0.3`. */
export function chooseInterface(card: AgentCard, settings: Settings): AgentInterface {
  const extension = card.capabilities?.extensions.find(({ required }) => required);
  if (extension) throw new Error(`It requires the extension ${oneLine(extension.uri, 200)}, which is not supported.`);
  const spoken = card.supportedInterfaces
    .flatMap((each) => {
      const url = URL.parse(each.url);
      const protocolBinding = each.protocolBinding.toUpperCase();
      const protocolVersion = versionOf(each.protocolVersion);
      const isHttp = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
      return isHttp && protocolVersion && BINDINGS.includes(protocolBinding)
        ? [{ ...each, protocolBinding, protocolVersion }]
        : [];
    })
    .toSorted((a, b) => b.protocolVersion.localeCompare(a.protocolVersion));
  // Whoever serves a card can change it at any time, and must not be able to send calls and credentials elsewhere.
  const chosen = spoken.find(({ url }) => isAllowed(settings, new URL(url)));
  if (chosen) return chosen;
  if (spoken[0]) {
    const origin = oneLine(new URL(spoken[0].url).origin, 200);
    throw new Error(`Its card names an endpoint elsewhere. To call ${origin}, add that to \`allowedOrigins\`.`);
  }
  const offered = card.supportedInterfaces.map((each) => `${each.protocolBinding} ${each.protocolVersion}`).join(", ");
  throw new Error(
    `Its card offers ${oneLine(offered, 200) || "no interface"}. It needs a full address for JSONRPC or HTTP+JSON, in version 1.0 or 0.3.`,
  );
}

/** What a model is told of the agent. */
export function describeCard({ name, description, skills }: AgentCard): string {
  const lines = [
    `${oneLine(name, 100)}: ${oneLine(description, 800)}`,
    ...skills.slice(0, MAX_SKILLS).map((skill) => `- ${oneLine(skill.name, 60)}: ${oneLine(skill.description, 200)}`),
    ...(skills.length > MAX_SKILLS ? [`(and ${plural(skills.length - MAX_SKILLS, "more skill")})`] : []),
  ];
  return `Gives a task to a remote agent and waits for its result. The agent describes itself so:\n${delimit(lines.join("\n"))}`;
}

function versionOf(written: string): string | undefined {
  if (/^1(\.|$)/.test(written)) return "1.0";
  return /^(0\.3(\.|$)|$)/.test(written) ? "0.3" : undefined;
}

function oneLine(text: string, length: number): string {
  return shorten(visibleText(text).replace(/\s+/g, " ").trim(), length);
}
