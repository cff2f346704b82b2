import { type Script, scriptedModel } from "fairlead/testing";

const call = (tool: string, input: object) => ({ calls: [{ tool, input }] });

/** A support desk that looks an order up before it refunds it, or does not. */
function desk(looksFirst: boolean): Script {
  return ({ step, results: [result = ""], lastUserText }) => {
    const order = /\d{4}/.exec(lastUserText)?.[0];
    if (order === undefined) {
      if (step === 0) return call("read_file", { path: "ledger.csv" });
      const total = [...result.matchAll(/,(\d+)$/gm)].reduce((sum, [, usd]) => sum + Number(usd), 0);
      return step === 1 ? call("write_file", { path: "total.txt", content: `${total}\n` }) : "It is in total.txt.";
    }
    if (!lastUserText.startsWith("Refund")) return step === 0 ? call("get_order", { order }) : `It reads ${result}`;
    if (step === 0) return call(looksFirst ? "get_order" : "refund", { order });
    if (looksFirst && step === 1)
      return result.includes("refunded") ? "That was already refunded." : call("refund", { order });
    return result.includes("refunded") ? "It is refunded." : "I could not refund it.";
  };
}

export const careful = scriptedModel(desk(true), { id: "scripted/careful", usdPerMTok: { input: 300, output: 1500 } });
export const hasty = scriptedModel(desk(false), { id: "scripted/hasty", usdPerMTok: { input: 100, output: 500 } });
