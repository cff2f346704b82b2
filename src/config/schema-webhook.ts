import { z } from "zod";
import { name } from "./schema-parts.ts";

const header = z.string().regex(/^[\w-]+$/, "It must be the name of a header, as in X-Signature.");
const place = z.union([name, z.strictObject({ header })]).meta({ examples: ["data.id", { header: "X-Event-Id" }] });
const secret = z.string().trim().min(8, "A secret needs 8 characters or more.");

const HMAC_ONLY = ["header", "algorithm", "timestampHeader", "id", "type"] as const;

export const webhook = z
  .strictObject({
    scheme: z
      .enum(["github", "standard", "hmac"])
      .describe("How the sender signs: as GitHub, by Standard Webhooks, or with a plain HMAC."),
    secret: z.union([secret, z.array(secret).min(1)]).meta({
      description: "What the sender signs with. With a list, any of them will do.",
      examples: ["${WEBHOOK_SECRET}"],
    }),
    header: header.optional().describe("For hmac: the header with the signature. X-Signature by default."),
    algorithm: z.enum(["sha256", "sha512", "sha1"]).optional().describe("For hmac. sha256 by default."),
    timestampHeader: header
      .optional()
      .describe("For hmac: the header with the Unix time. What is signed is then TIME.BODY."),
    id: place.optional().describe("For hmac: where the event's id is. A digest of the body by default."),
    type: place.optional().describe("For hmac: where its type is. `type` in the payload by default."),
    sender: place
      .optional()
      .describe("For standard and hmac: where its sender is. `sender` in the payload by default."),
  })
  .superRefine((given, context) => {
    const unused = { github: [...HMAC_ONLY, "sender" as const], standard: HMAC_ONLY, hmac: [] }[given.scheme];
    for (const key of unused.filter((each) => given[each] !== undefined))
      context.addIssue({
        code: "custom",
        path: [key],
        message: `The scheme \`${given.scheme}\` fixes this. Remove it.`,
      });
  })
  .meta({
    description: "Events are posted to /hooks/NAME.",
    examples: [{ scheme: "github", secret: "${WEBHOOK_SECRET}" }],
  });

export type WebhookSettings = z.output<typeof webhook>;
