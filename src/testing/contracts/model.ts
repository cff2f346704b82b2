import type { ContractCase } from "./case.ts";
import { FAILURES } from "./model/failures.ts";
import { HISTORIES, switchesTo } from "./model/histories.ts";
import { REPLIES } from "./model/replies.ts";
import { type ModelSubject, Scene } from "./model/scene.ts";

export type { ModelSubject };

/** What the runtime needs of a model adapter. A run must also be able to move from it to each of `others`, and back. */
export function modelContract(subject: ModelSubject, others: readonly ModelSubject[] = []): ContractCase[] {
  const switches = others.map(
    (other) => [`hands a run over to ${other.name}, and takes it back`, switchesTo(other)] as const,
  );
  return [...Object.entries({ ...REPLIES, ...FAILURES, ...HISTORIES }), ...switches].map(([name, check]) => ({
    name,
    async run() {
      const scene = new Scene(subject);
      await check(scene).finally(() => scene.close());
    },
  }));
}
