// The remote agent: a Fairlead of its own, with its own store, key and scripted model.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fakeOpenAiChat } from "fairlead/testing";
import { fairlead, type Place, serve } from "../command.ts";

/** It has no answer until `finishWork`, as if its work took hours. So its caller must wait to be told. */
export async function startCarrier(around: Place, customerHost: string) {
  const work = Promise.withResolvers<void>();
  const cancelled: string[] = [];
  const model = await fakeOpenAiChat(async ({ lastUserText }) => {
    const shipment = /pickup of shipment (\d+)/.exec(lastUserText)?.[1];
    if (!shipment) return "Which shipment?";
    await work.promise;
    cancelled.push(shipment);
    return `The pickup of shipment ${shipment} is cancelled.`;
  });
  around.defer(() => model.close());

  const folder = join(around.folder, "carrier");
  cpSync(join(import.meta.dirname, "carrier.yaml"), join(folder, "fairlead.yaml"));
  const place = { ...around, folder, env: { ...around.env, MODEL_URL: model.url, CUSTOMER_HOST: customerHost } };
  const [{ url }, { token }] = await Promise.all([
    serve(place, 0),
    fairlead<{ token: string }>(place, "keys", "create", "shop"),
  ]);
  around.defer(work.resolve);
  return { url, token, cancelled, finishWork: work.resolve };
}
