/** Runs work one piece at a time, in the order given. A piece that fails does not stop the next. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  run<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.#last.then(work);
    this.#last = result.catch(() => {});
    return result;
  }

  /** Resolves when all that has been given so far has ended. Never rejects. */
  drained(): Promise<unknown> {
    return this.#last;
  }
}
