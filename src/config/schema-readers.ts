import { z } from "zod";
import { isStandardSchema, type Schema } from "../core/schema/schema.ts";
import { modelChoice } from "./schema-models.ts";
import { codeOnly, json, name } from "./schema-parts.ts";

const schema = z.union([codeOnly<Schema>(isStandardSchema), z.record(z.string(), json)]);
const paths = z.array(name).meta({ examples: [["customers", "*.csv"]] });

const reader = z.strictObject({
  source: z.union([name, z.strictObject({ tool: name, input: z.record(z.string(), json).optional() })]).meta({
    description: "The tool whose result is read. It gets the reader's input, or an `input` that refers to {{input.x}}.",
    examples: ["desk__get_ticket"],
  }),
  inputSchema: schema.meta({ description: "The JSON Schema of the reader's input.", examples: [{ type: "object" }] }),
  instructions: name.describe("What to find out."),
  output: schema.meta({
    description: "The JSON Schema of the answer: nothing but enums, numbers and booleans.",
    examples: [{ type: "object", properties: { urgent: { type: "boolean" } } }],
  }),
  model: modelChoice.optional(),
  description: name.optional().describe("What the agent's model is told of the tool."),
});

export const provenanceFields = {
  readers: z
    .record(z.string(), reader)
    .describe("Tools, by name, that answer closed questions about untrusted text, so that the run need not read it."),
  labels: z
    .strictObject({ private: paths, untrusted: paths })
    .partial()
    .meta({
      description: "Paths or globs in the workspace that hold private data, or text from outside.",
      examples: [{ private: ["customers"], untrusted: ["inbox"] }],
    }),
};
