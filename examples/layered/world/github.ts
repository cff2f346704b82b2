// A webhook, as GitHub sends it.
import { createHmac, randomUUID } from "node:crypto";

const ISSUE = {
  number: 7,
  title: "Invoices ignore the quantity",
  body: "A customer bought three bells and was billed for one. The monitor has a TotalMismatch.",
};

/** Gives the answer's status. */
export async function postIssue(url: string, secret: string): Promise<number> {
  const body = JSON.stringify({ action: "opened", issue: ISSUE, sender: { login: "ines", type: "User" } });
  const headers = {
    "content-type": "application/json",
    "x-github-event": "issues",
    "x-github-delivery": randomUUID(),
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
  const response = await fetch(url, { method: "POST", headers, body });
  await response.body?.cancel();
  return response.status;
}
