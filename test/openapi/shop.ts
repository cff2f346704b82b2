import { content, document, reply, serve, STRING } from "./support.ts";

export const SHOP = document({
  "/orders/{id}": { get: { operationId: "getOrder" } },
  "/orders/{id}/refunds": {
    post: {
      operationId: "refund",
      parameters: [{ name: "Idempotency-Key", in: "header", schema: STRING }],
      requestBody: content({ properties: { reason: STRING } }),
    },
  },
  "/refunds/{id}": { delete: { operationId: "cancelRefund" } },
});

/** A shop that honours idempotency keys. Its first refund takes effect and then meets `fault`. */
export async function serveShop(fault?: "drop" | "hang" | "500") {
  const refunds: { id: string; key: unknown; cancelled?: boolean }[] = [];
  const server = await serve(({ method, headers }, response) => {
    if (method === "GET")
      return reply(response, 200, { status: refunds.length > 0 ? "refunded" : "paid", refund: refunds[0] });
    if (method === "DELETE") return reply(response, 200, Object.assign(refunds[0], { cancelled: true }));
    const key = headers["idempotency-key"];
    const earlier = refunds.find((refund) => key && refund.key === key);
    if (earlier) return reply(response, 200, earlier);
    const isFirst = refunds.push({ id: `r${refunds.length + 1}`, key }) === 1;
    if (!isFirst || !fault) reply(response, 201, refunds.at(-1));
    else if (fault === "drop") response.destroy();
    else if (fault === "500") reply(response, 500);
  });
  return { ...server, refunds };
}
