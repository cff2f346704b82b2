// Stands in for a model, so that the example needs no key. Like one, it goes by the snapshots in the tools' results.
import { scriptedModel } from "fairlead/testing";

const call = (action: string, input: object) => ({ tool: `browser_${action}`, input });

export function scriptedOperator(origin: string) {
  return scriptedModel(
    ({ step, results, lastUserText }) => {
      const page = results.at(-1) ?? "";
      const shipment = /\d{4}/.exec(lastUserText)?.[0];
      const refOf = (element: string, after = "") =>
        new RegExp(`${after}[^]*?${element}.*\\[ref=(\\w+)`).exec(page)?.[1];
      if (step === 0) return { calls: [call("navigate", { url: origin })] };
      if (results.some((result) => /^Not (run|executed)|^The .* expect/.test(result)))
        return `I stopped. ${results.join(" ")}`;
      if (page.includes(`Shipment ${shipment} was voided`)) return `Shipment ${shipment} is void.`;
      if (page.includes(`Void shipment ${shipment}?`))
        return { calls: [call("dialog", { accept: true, expect: { text: `Shipment ${shipment} was voided` } })] };
      if (refOf('button "Sign in"')) {
        return {
          calls: [
            call("type", { ref: refOf('textbox "User"'), text: "clerk" }),
            call("type", { ref: refOf('textbox "Password"'), credential: "warehouse" }),
            call("click", { ref: refOf('button "Sign in"'), expect: { text: "Welcome, clerk" } }),
          ],
        };
      }
      const button = refOf('button "Void"', `cell "${shipment}"`);
      if (button) return { calls: [call("click", { ref: button })] };
      const link = step < 3 && refOf('link "Shipments"');
      return link
        ? { calls: [call("click", { ref: link, expect: { text: "Customer" } })] }
        : `I cannot void shipment ${shipment}.`;
    },
    { id: "scripted/operator", usdPerMTok: { input: 0, output: 0 } },
  );
}
