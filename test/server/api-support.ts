import { Validator } from "@cfworker/json-schema";
import { expect, onTestFinished } from "vitest";
import { composite } from "../../src/index.ts";
import { createClient } from "../../src/server/client.ts";
import { calls, spy } from "../support/runs.ts";
import { serveDesk } from "./support.ts";

export const REST = { wait: 30 };

/** The prompt names the one tool to call, and any other prompt is said back. */
export const obey = ({ lastUserText, results }) => {
  if (results.length > 0) return "Done.";
  return /^[a-z]+$/.test(lastUserText) ? calls([lastUserText, { order: "1" }]) : `You said: ${lastUserText}`;
};

/** `refund` asks and can be undone, `lose` leaves its outcome unknown, and `survey` has a question. */
export function deskTools() {
  const undone = [];
  const refund = spy({
    inputSchema: { type: "object", properties: { order: { type: "string" } } },
    undo: (input) => void undone.push(input),
  });
  const lose = spy({ execute: () => Promise.reject(new Error("The line dropped.")) });
  const whoami = spy({
    effect: "read",
    execute: (_, { principal, context, workspace }) => ({ principal, context, workspace }),
  });
  const survey = composite({
    description: "Asks for a number",
    inputSchema: { type: "object" },
    execute: (_, context) => context.wait({ question: "How many?", schema: { type: "integer" } }),
  });
  return { refund: Object.assign(refund, { undone }), lose, whoami, survey };
}

/** A server with those tools. Each JSON reply that its clients get is held to the server's own OpenAPI document. */
export async function desk({ script = obey, tools: more, policy, ...agent } = {}, serverOptions = {}) {
  const isToolset = typeof more?.list === "function";
  const tools = { ...deskTools(), ...(!isToolset && more) };
  const made = await serveDesk(
    script,
    { tools: isToolset ? [tools, more] : tools, policy: { allow: ["lose"], ...policy }, ...agent },
    serverOptions,
  );
  const replies = [];
  onTestFinished(async () => {
    const document = await closed;
    for (const reply of replies) expect(mismatches(document, reply), JSON.stringify(reply)).toEqual([]);
  });

  async function recording(url, init) {
    const response = await fetch(url, init);
    if (response.headers.get("content-type")?.startsWith("application/json")) {
      const method = (init.method ?? "GET").toLowerCase();
      replies.push({
        method,
        path: new URL(url).pathname,
        status: response.status,
        body: await response.clone().json(),
      });
    }
    return response;
  }
  async function as(principal, ...roles) {
    const token = await made.key(principal, ...roles);
    return Object.assign(createClient({ url: made.url, token, fetch: recording }), { token });
  }
  await (closed ??= closedDocument(made));
  return { ...made, tools, as, ann: await as("ann"), dana: await as("dana", "approve") };
}

let closed;

/** With every object closed, so that a field which the document lacks is a mismatch too. */
async function closedDocument({ request }) {
  return JSON.parse(await (await request("GET /openapi.json")).text(), (_, value) =>
    value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
  );
}

const validators = new Map();

function mismatches({ paths, components }, { method, path, status, body }) {
  const matches = (each) => new RegExp(`^${each.replace("{path}", ".+").replace(/\{\w+\}/g, "[^/]+")}$`).test(path);
  const { responses } = paths[Object.keys(paths).find(matches)][method];
  const { schema } = responses[status < 300 ? status : "default"].content["application/json"];
  const name = JSON.stringify(schema);
  if (!validators.has(name)) validators.set(name, new Validator(structuredClone({ ...schema, components }), "2020-12"));
  return validators.get(name).validate(body).errors;
}

export const refusal = (status, code, message = /./) => ({ status, code, message: expect.stringMatching(message) });

/** Has dana approve so many refunds for a principal that they earn a proposal, and gives its id. */
export async function earnProposal({ runtime }, id = "ann") {
  for (let count = 0; count < 10; count++) {
    const { waits } = await runtime.call("desk", "refund", {}, { principal: { id } });
    await runtime.approve(waits[0].id, { by: "dana" });
  }
  return (await runtime.approvals.proposals()).find(({ principal }) => principal === id).id;
}
