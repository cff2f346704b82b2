import { digest } from "../../core/json.ts";
import type { Elicitation, ElicitResponse } from "./elicitation.ts";
import type { Answered, PauseState } from "./pause-state.ts";

/** What a person has answered in one call. If the call has to start again, the same questions are not put twice. */
export class Answers {
  given: Answered[];
  /** Given before the call started again, and not yet used since. */
  spare: Answered[];

  constructor({ given = [], spare = [] }: Partial<Pick<PauseState, "given" | "spare">> = {}) {
    this.given = given;
    this.spare = spare;
  }

  note(asked: Elicitation, response: ElicitResponse): ElicitResponse {
    this.given.push({ question: digest(asked), response });
    return response;
  }

  /** Keeps a response that came before its question's turn. */
  expect(asked: Elicitation, response: ElicitResponse): void {
    this.spare.push({ question: digest(asked), response });
  }

  knows(asked: Elicitation): boolean {
    const wanted = digest(asked);
    return this.spare.some(({ question }) => question === wanted);
  }

  rewind(): void {
    this.spare = [...this.given, ...this.spare];
    this.given = [];
  }

  recall(asked: Elicitation): ElicitResponse | undefined {
    const wanted = digest(asked);
    const index = this.spare.findIndex(({ question }) => question === wanted);
    const [found] = index < 0 ? [] : this.spare.splice(index, 1);
    return found && this.note(asked, found.response);
  }
}
