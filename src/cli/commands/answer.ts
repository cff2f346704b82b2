import { withKind } from "../../runtime/lookup.ts";
import { answerFrom, type GlobalOptions, userName } from "../options.ts";
import { withRunOf } from "../reopen.ts";

export function answer(options: GlobalOptions, wait: string, text: string): Promise<number> {
  return withRunOf(options, { kind: "wait", id: wait }, ({ runtime, follower, run, id }) => {
    const questions = run.waits.filter(({ kind }) => kind === "question");
    const question = questions.find((each) => each.id.startsWith(withKind("wait", id))) ?? questions[0];
    const value = answerFrom(text, question);
    return follower.finish((follow) => runtime.answer(id, value, { ...follow, by: userName() }));
  });
}
