import { createHmac, timingSafeEqual } from "node:crypto";
import type { WebhookSettings } from "../../config/schema-webhook.ts";
import { standardSignature } from "../../runtime/triggers/standard-webhooks.ts";
import { Refusal } from "../refusal.ts";

/** How far a signed time may be from ours. */
const TOLERANCE_MS = 300_000;

/** Refuses a request that none of the secrets has signed. */
export function checkSignature(settings: WebhookSettings, headers: Headers, body: Uint8Array, now: number): void {
  const { scheme, algorithm = "sha256", timestampHeader } = settings;
  const secrets = [settings.secret].flat();
  const required = (name: string) => headers.get(name) || refuse(`The header ${name} is missing.`);

  if (scheme === "standard") {
    const [id, timestamp] = [required("webhook-id"), required("webhook-timestamp")];
    const expected = secrets.map((secret) => standardSignature(secret, id, timestamp, body));
    checkMatch(required("webhook-signature").split(" "), expected);
    return checkTime(timestamp, now);
  }
  const given = required(scheme === "github" ? "X-Hub-Signature-256" : (settings.header ?? "X-Signature"));
  const timestamp = timestampHeader && required(timestampHeader);
  const macs = secrets.map((secret) =>
    createHmac(algorithm, secret)
      .update(timestamp ? `${timestamp}.` : "")
      .update(body)
      .digest(),
  );
  const bare = given.replace(/^(sha\d+|v\d)=/, "");
  checkMatch(
    [bare, bare.toLowerCase()],
    macs.flatMap((mac) => [mac.toString("hex"), mac.toString("base64")]),
  );
  if (timestamp) checkTime(timestamp, now);
}

function checkMatch(given: string[], expected: string[]): void {
  if (!given.some((one) => expected.some((other) => isSame(one, other))))
    refuse("The signature does not match. Check the secret, and that nothing on the way has changed the body.");
}

/** It takes as long wherever they differ. */
export function isSame(one: string, other: string): boolean {
  const [a, b] = [Buffer.from(one), Buffer.from(other)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Some senders count in milliseconds. */
export function checkTime(timestamp: string, now: number): void {
  const time = /^\d+$/.test(timestamp) ? Number(timestamp) * (timestamp.length < 13 ? 1000 : 1) : NaN;
  if (!(Math.abs(now - time) <= TOLERANCE_MS))
    refuse("The signed time must be a Unix time within five minutes of the server's.");
}

function refuse(message: string): never {
  throw new Refusal("unauthenticated", message);
}
