import { z } from "zod";
import { name } from "./schema-parts.ts";

interface Service<OAuth> {
  /** The name of its definition in the JSON Schema. */
  id: string;
  /** What describes the service, such as "spec". */
  document: string;
  /** The variable in the examples. */
  variable: string;
  /** The `tokenUrl` and `scopes` of OAuth, which some documents supply. */
  oauth: OAuth;
}

/** One way to authenticate to an HTTP service. */
export function credentialsFor<OAuth extends z.ZodRawShape>({ id, document, variable, oauth }: Service<OAuth>) {
  const example = `\${${variable}}`;
  const secret = z.string().meta({ description: "Best given as a variable.", examples: [example] });
  return z
    .discriminatedUnion(
      "type",
      [
        z.strictObject({ type: z.literal("bearer"), token: secret }),
        z.strictObject({ type: z.literal("basic"), username: z.string(), password: secret.optional() }),
        z.strictObject({
          type: z.literal("apiKey"),
          value: secret,
          in: z.enum(["header", "query", "cookie"]).optional().describe(`By default, where the ${document} says.`),
          name: name.optional().describe(`By default, the name that the ${document} gives.`),
        }),
        z.strictObject({
          type: z.literal("oauth2"),
          ...oauth,
          clientId: z.string(),
          clientSecret: secret,
          audience: name.optional(),
          sendIn: z.enum(["header", "body"]).optional().describe('How the secret is sent. "header" by default.'),
        }),
      ],
      {
        error: (issue) =>
          issue.code === "invalid_union" ? 'It must be "bearer", "basic", "apiKey" or "oauth2".' : undefined,
      },
    )
    .meta({ id, examples: [{ type: "bearer", token: example }] });
}
