// Stands in for a model, so that the example needs no key. It looks up the order that a message names, and refunds it.
import { scriptedModel } from "fairlead/testing";

const HELP = 'I can look up or refund an order. Which is it? For example: "Order 1046 arrived torn. Refund it."';

const usd = (amount: number) => `$${amount.toFixed(2)}`;

function nextTurn(message: string, result: string | undefined) {
  const orderId = /\b\d{4}\b/.exec(message)?.[0];
  if (result === undefined) {
    if (orderId) return { text: "I will look up the order.", calls: [{ tool: "shop__get_order", input: { orderId } }] };
    return { text: /\b(thanks?|cheers|bye)\b/i.test(message) ? "You are welcome." : HELP };
  }
  const denial = /denied this call\.(?: Their reason:(.*))?/s.exec(result);
  if (denial) return { text: `The refund was not approved.${denial[1] ?? ""}` };
  if (!result.startsWith("{")) return { text: `I could not finish. ${result}` };
  const { id, item, total, customer, amount, refunded } = JSON.parse(result);
  if (total === undefined) return { text: `I refunded ${usd(amount)}${orderId ? ` for order ${orderId}` : ""}.` };
  if (refunded) return { text: `Order ${id} has already been refunded.` };
  const onlyAsks = /\?|\b(status|look up|check)\b/i.test(message) && !/\b(refund|money back)\b/i.test(message);
  if (onlyAsks) return { text: `Order ${id} is ${customer}'s: **${item}**, ${usd(total)}. It has not been refunded.` };
  return {
    text: `${customer} paid ${usd(total)}. I will refund it.`,
    calls: [{ tool: "shop__refund", input: { orderId: id, amount: total } }],
  };
}

// The price and the counts of tokens are made up, so that there is spend to look at. Nothing is charged.
export const scriptedClerk = scriptedModel(
  ({ step, results: [result], lastUserText }) => ({
    ...nextTurn(lastUserText, result),
    usage: {
      inputTokens: step === 0 ? 1400 : 180,
      cacheReadTokens: step === 0 ? 0 : 1220 + 180 * step,
      outputTokens: 60,
    },
  }),
  { id: "scripted/clerk", usdPerMTok: { input: 3, cacheRead: 0.3, output: 15 } },
);
