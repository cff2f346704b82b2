// Stands in for a model, so that the example needs no key. It only follows these three steps.
import { scriptedModel } from "fairlead/testing";

export const scriptedClerk = scriptedModel(
  ({ step, results: [result = ""], lastUserText }) => {
    const orderId = /\d{4}/.exec(lastUserText)?.[0];
    if (step === 0)
      return { text: "I will look up the order.", calls: [{ tool: "shop__get_order", input: { orderId } }] };
    if (!result.startsWith("{")) return `I could not finish. ${result}`;
    const { total, customer, amount, refunded } = JSON.parse(result);
    if (refunded) return `Order ${orderId} has already been refunded.`;
    if (step > 1) return `I refunded $${amount.toFixed(2)} for order ${orderId}.`;
    return {
      text: `${customer} paid $${total.toFixed(2)}. I will refund it.`,
      calls: [{ tool: "shop__refund", input: { orderId, amount: total } }],
    };
  },
  { id: "scripted/clerk", usdPerMTok: { input: 0, output: 0 } },
);
