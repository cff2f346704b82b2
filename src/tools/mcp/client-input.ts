import { ToolError } from "../../core/errors.ts";
import { isJsonObject, type JsonObject } from "../../core/json.ts";
import type { Answers } from "./answers.ts";
import { type Answer, type Elicitation, type ElicitResponse, toQuestion } from "./elicitation.ts";
import type { Round } from "./pause-state.ts";
import { abilitiesOf, type Ability, abilityFor, INPUT_REQUESTS, toCapabilities } from "./relayed.ts";

type Requests = Record<string, JsonObject>;
type Question = { question: string; schema: JsonObject };

/** For a question that came with no key of the server's. */
const ONLY_KEY = "answer";
const ELICITED = { properties: { action: { enum: ["accept", "decline", "cancel"] }, content: { type: "object" } } };
const RESPONSES: Record<Ability, JsonObject> = {
  "elicitation.form": { ...ELICITED, required: ["action"] },
  "elicitation.url": { ...ELICITED, required: ["action"] },
  sampling: { required: ["role", "content", "model"] },
  "sampling.tools": { required: ["role", "content", "model"] },
  roots: { properties: { roots: { type: "array" } }, required: ["roots"] },
};

/** The outside client of a relayed call, as a source of input. It is asked through a wait, as a person is. */
export class ClientInput {
  /** Empty unless the call is relayed. */
  readonly abilities: readonly Ability[];
  readonly #server: string;

  constructor(server: string, caller: JsonObject | undefined) {
    this.#server = server;
    this.abilities = abilitiesOf(caller);
  }

  /** What only a client can give, and so is declared for this call alone. */
  get capabilities(): JsonObject | undefined {
    const own = this.abilities.filter((ability) => !ability.startsWith("elicitation"));
    return own.length > 0 ? toCapabilities(own) : undefined;
  }

  /** One question, if the client can take it. */
  ask(asked: Elicitation): Question | undefined {
    return this.#takes(asked) ? this.#question([[ONLY_KEY, asked]], {}) : undefined;
  }

  /** All that the client can take of a round, at once. */
  askRound({ questions, forClient = {} }: Round, answers: Answers): Question | undefined {
    const open = questions.filter(([, asked]) => this.#takes(asked) && !answers.knows(asked));
    return open.length + Object.keys(forClient).length > 0 ? this.#question(open, forClient) : undefined;
  }

  /** The round after the answer to `askRound`. The responses to its questions are left in `answers`, to be recalled. */
  receive({ forClient = {}, ...round }: Round, answer: Answer, answers: Answers): Round {
    const open = round.questions.filter(([, asked]) => this.#takes(asked) && !answers.knows(asked));
    for (const [key, asked] of open) answers.expect(asked, elicited(answer, key));
    const given = Object.keys(forClient).map((key) => {
      const response = responseIn(answer, key);
      if (response) return [key, response] as const;
      const message = `The MCP server \`${this.#server}\` needs input from the client, and that was declined.`;
      throw new ToolError(message, { kind: "permission" });
    });
    return { ...round, responses: { ...round.responses, ...Object.fromEntries(given) } };
  }

  #takes(asked: Elicitation): boolean {
    return this.abilities.includes("url" in asked ? "elicitation.url" : "elicitation.form");
  }

  #question(questions: Round["questions"], others: Requests): Question {
    const server = `The MCP server \`${this.#server}\``;
    const elicitations = questions.map(([key, asked]) => {
      // The client knows only the gateway, so the message says whose words these are.
      const message = `${server} asks: ${asked.message}`;
      const params: JsonObject =
        "url" in asked ? { mode: "url", message, url: asked.url } : { message, requestedSchema: toForm(asked.form) };
      return [key, { method: "elicitation/create", params }] as const;
    });
    const requests = [...elicitations, ...Object.entries(others)];
    const responses = requests.map(([key, request]) => [
      key,
      { type: "object", ...RESPONSES[abilityFor(request) ?? "roots"] },
    ]);
    const lines = [
      ...questions.map(([, asked]) => toQuestion(this.#server, asked).question),
      ...Object.values(others).map((request) => `${server} asks the client for ${abilityFor(request)}.`),
    ];
    return {
      question: lines.join("\n"),
      schema: {
        type: "object",
        properties: Object.fromEntries(responses),
        required: requests.map(([key]) => key),
        [INPUT_REQUESTS]: Object.fromEntries(requests),
      },
    };
  }
}

/** The response to an elicitation, out of the answer to a question that was put to a client. */
export function elicited(answer: Answer, key = ONLY_KEY): ElicitResponse {
  const { action, content } = responseIn(answer, key) ?? {};
  if (action === "accept") return { action, ...(isJsonObject(content) && { content }) };
  return { action: action === "cancel" ? action : "decline" };
}

function responseIn(answer: Answer, key: string): JsonObject | undefined {
  const response = answer?.decision === "answered" && isJsonObject(answer.value) ? answer.value[key] : undefined;
  return isJsonObject(response) ? response : undefined;
}

function toForm(form: JsonObject): JsonObject {
  return { properties: {}, ...form };
}
