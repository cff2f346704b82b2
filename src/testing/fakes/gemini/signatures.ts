import { createHmac, randomBytes } from "node:crypto";
import { type JsonObject } from "../../../core/json.ts";
import { objectOf, textOf } from "../../../models/fields.ts";

/** What Google documents in place of a signature, for a call from elsewhere. */
export const NO_SIGNATURE = "skip_thought_signature_validator";
const NONCE_LENGTH = 16;

/** Signs a part for one model of one server. As with Gemini, a signature does not cover what came before its part. */
export class Signer {
  readonly #key = randomBytes(32);

  sign(model: string, part: JsonObject, nonce = randomBytes(NONCE_LENGTH * 0.75).toString("base64")): string {
    const subject = JSON.stringify([nonce, model, objectOf(part.functionCall).name]);
    return nonce + createHmac("sha256", this.#key).update(subject).digest("base64");
  }

  accepts(model: string, part: JsonObject): boolean {
    const signature = textOf(part.thoughtSignature);
    return signature === NO_SIGNATURE || signature === this.sign(model, part, signature.slice(0, NONCE_LENGTH));
  }
}
