import { canonical, digest, type JsonObject } from "../../core/json.ts";
import type { Message, ModelRequest, ToolsMessage } from "../../core/model.ts";
import { fixedFields, joinBody, member, memoize } from "../body.ts";
import { nearestLevel } from "../effort.ts";
import type { EncodedRequest, Settings } from "../protocol.ts";
import { OPENAI_STRICT, strictOutput } from "../schema/strict.ts";
import { COMPUTER, computerFor, withoutComputer } from "./computer.ts";
import { encodeSaid, type Input, toInput } from "./input.ts";
import { maxToolCalls } from "./provider-tools.ts";
import { toolPlacer } from "./tools.ts";
import { traitsOf } from "./traits.ts";

/** All that `/responses/compact` takes of a request's fields. */
const COMPACT_FIELDS = /^(model|image|prompt_cache_\w+|reasoning|safety_identifier|service_tier)$/;

const formatOf = memoize((output: JsonObject) => {
  const schema = strictOutput(output, OPENAI_STRICT)?.schema;
  return schema ? { type: "json_schema", name: "output", strict: true, schema } : null;
});

export function responsesEncoder(settings: Settings): (request: ModelRequest) => EncodedRequest {
  const { providerTools = [] } = settings;
  const placeTools = toolPlacer(settings);
  const encodeHistory = historyEncoder(settings);

  return (request) => {
    const { instructions, compact, maxOutputTokens = settings.maxOutputTokens } = request;
    const { head, appended } = placeTools(request);
    const hasComputer = computerFor(settings, request) !== undefined;
    const tools = [
      ...(hasComputer ? [JSON.stringify(COMPUTER)] : []),
      ...head,
      ...(compact ? [] : providerTools.map(({ definition }) => canonical(definition))),
    ];
    const members = [
      ...(tools.length > 0 ? [Buffer.from(`"tools":[${tools.join(",")}]`)] : []),
      ...(instructions.trim() === "" ? [] : [member("instructions", instructions.toWellFormed())]),
    ];
    const input = encodeHistory(hasComputer ? request.messages : request.messages.map(withoutComputer), appended);
    const fields = fixedFields(settings, maxOutputTokens, defaultFields(request, settings));
    if (compact) {
      const taken = Object.fromEntries(Object.entries(fields).filter(([name]) => COMPACT_FIELDS.test(name)));
      return { body: joinBody(taken, members, input, "input"), path: "/responses/compact", isUnstreamed: true };
    }
    if (providerTools.length > 0) fields.max_tool_calls = maxToolCalls(providerTools);
    return { body: joinBody(fields, members, input, "input") };
  };
}

/** What the user's `options` may change or leave out. */
function defaultFields({ instructions, tools, effort, outputSchema }: ModelRequest, settings: Settings): JsonObject {
  const { isOpenAi, efforts } = traitsOf(settings);
  const level = effort && nearestLevel(effort, efforts);
  // A local server enforces a format with a grammar for the whole reply, which leaves no way to call a tool.
  const format = outputSchema && settings.strict && (isOpenAi || tools.length === 0) && formatOf(outputSchema);
  return {
    store: false,
    // The same for all the runs of an agent, since they begin alike.
    prompt_cache_key: digest(instructions).slice(0, 32),
    ...(efforts.length > 0 && { include: ["reasoning.encrypted_content"] }),
    ...(level && { reasoning: { effort: level } }),
    ...(format && { text: { format } }),
  };
}

function historyEncoder(settings: Settings) {
  const { isOpenAi } = traitsOf(settings);
  const inputOf = memoize((message: Exclude<Message, ToolsMessage>) => toInput(message, settings));
  const encodeAlone = memoize(encodeSaid);

  return (messages: readonly Message[], appended: ReadonlyMap<Message, Buffer>): Buffer[] => {
    const encoded: Buffer[] = [];
    const inARow: Input["said"][] = [];
    function endRow(): void {
      const [first, second] = inARow;
      if (first) encoded.push(second ? encodeSaid(inARow.flat()) : encodeAlone(first));
      inARow.length = 0;
    }
    for (const message of messages) {
      // Such a reply is encoded with its results, since those decide what becomes of its safety checks.
      if (message.role === "assistant" && message.calls.length > 0) continue;
      const { items, said } = message.role === "tools" ? { items: appended.get(message), said: [] } : inputOf(message);
      // Elsewhere messages in a row become one, because the chat templates of many models insist that roles alternate.
      if (items || isOpenAi) endRow();
      if (items) encoded.push(items);
      if (said.length > 0) inARow.push(said);
    }
    endRow();
    return encoded;
  };
}
