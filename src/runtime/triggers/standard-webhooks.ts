import { createHmac } from "node:crypto";

const PREFIX = "whsec_";
const BASE64 = /^(?:[A-Za-z\d+/]{4})*(?:[A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/;

/** The value of `webhook-signature`. As in the standard's own libraries, a secret is base64; one that is not is used as it is. */
export function standardSignature(secret: string, id: string, timestamp: string, body: string | Uint8Array): string {
  const isEncoded = secret.startsWith(PREFIX) || BASE64.test(secret);
  const key = isEncoded ? Buffer.from(secret.replace(PREFIX, ""), "base64") : secret;
  return `v1,${createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
}
