import type {
  AssistantMessage,
  Message,
  ModelRequest,
  ResultsMessage,
  ToolsMessage,
  UserMessage,
} from "../../core/model.ts";
import { joinBody, member, memoize } from "../body.ts";
import { claudeVersion } from "../claude.ts";
import { type EncodedRequest, originOf, type Settings } from "../protocol.ts";
import { fieldsOf } from "./fields.ts";
import { encodeReply, encodeResults, encodeUser, hasSignature, nativeBlocks } from "./messages.ts";
import { TOOL_CHANGE_BETAS, toolEncoders } from "./tools.ts";

const COMPACTION_BETA = "compact-2026-09-04";
const CLEARING_BETA = "context-management-2025-06-27";

export function messagesEncoder(settings: Settings): (request: ModelRequest) => EncodedRequest {
  const origin = originOf(settings);
  const { encodeTools, encodeToolChange } = toolEncoders(settings);
  // Older models refuse a system message among the others, and their signatures do not cover the tools.
  const appendsChanges = (claudeVersion(settings.model) ?? Infinity) >= 4.8;
  const user = memoize((message: UserMessage) => Buffer.from(encodeUser(message, settings)));
  const results = memoize((message: ResultsMessage) => Buffer.from(encodeResults(message, settings)));
  const reply = memoize((message: AssistantMessage) => Buffer.from(encodeReply(message, origin, false)));
  const interrupted = memoize((message: AssistantMessage) => Buffer.from(encodeReply(message, origin, true)));
  const isSigned = memoize((message: AssistantMessage) => nativeBlocks(message, origin)?.some(hasSignature) ?? false);

  function encodeHistory(messages: readonly Message[]) {
    const encoded: Buffer[] = [];
    // A signature covers all that came before it, `tools` included. After the first, a change can only be appended.
    // So is a found tool, to keep the cache.
    let hasSigned = false;
    let firstTools: ToolsMessage["before"] | undefined;
    let change: Omit<ToolsMessage, "role"> | undefined;
    let hasChanged = false;
    let previous: Message | undefined;
    let turnOpener: AssistantMessage | undefined;

    // A system message stands last or just before a reply, even if the user spoke again after the change.
    // It never stands inside a paused reply.
    function appendChange(): void {
      if (!change || previous?.role === "assistant") return;
      const message = encodeToolChange(change.before)(change.after);
      change = undefined;
      if (!message) return;
      encoded.push(message);
      hasChanged = true;
    }

    for (const message of messages) {
      if (message.role === "tools") {
        const mustAppend = hasSigned || firstTools || message.after.some(({ found }) => found);
        if (!mustAppend || !appendsChanges) continue;
        firstTools ??= message.before;
        change = { before: change?.before ?? message.before, after: message.after };
        continue;
      }
      if (message.role === "assistant") {
        appendChange();
        hasSigned ||= isSigned(message);
        turnOpener ??= message;
        encoded.push(reply(message));
      } else if (message.role === "results") encoded.push(results(message));
      else {
        if (previous?.role === "assistant") {
          encoded[encoded.length - 1] = interrupted(previous);
          turnOpener = undefined;
        }
        encoded.push(user(message));
      }
      previous = message;
    }
    appendChange();
    return { encoded, firstTools, hasChanged, isThoughtless: turnOpener !== undefined && !isSigned(turnOpener) };
  }

  return (request) => {
    const { instructions, messages, tools, compact } = request;
    const { encoded, firstTools, hasChanged, isThoughtless } = encodeHistory(messages);
    const declared = firstTools ?? tools;
    const members = [
      ...(declared.length > 0 || settings.providerTools ? [encodeTools(declared)] : []),
      ...(instructions.trim() === "" ? [] : [encodeSystem(instructions.toWellFormed(), settings)]),
    ];
    const fields = fieldsOf(settings, request, isThoughtless);
    const [first] = messages;
    const isCompacted = first?.role === "user" && nativeBlocks(first, origin)?.length;
    const betas = [
      ...(hasChanged ? TOOL_CHANGE_BETAS : []),
      ...(compact || isCompacted ? [COMPACTION_BETA] : []),
      ...(fields.context_management ? [CLEARING_BETA] : []),
    ];
    return { body: joinBody(fields, members, encoded), ...(betas.length > 0 && { betas }) };
  };
}

function encodeSystem(text: string, { traits }: Settings): Buffer {
  return member("system", traits?.cachesSystem ? [{ type: "text", text, cache_control: { type: "ephemeral" } }] : text);
}
