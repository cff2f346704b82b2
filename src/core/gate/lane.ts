/** `read` and `beside` calls share the lane; an `alone` call has it to itself. */
export type Mode = "read" | "beside" | "alone";

export interface Ticket {
  /** Whoever made the call orders it, so it need keep its turn only if it shares a workspace or a screen. */
  isLoose: boolean;
  /** Asks to start. Says whether it may at once; if not, `onTurn` is called when it may. */
  enter(mode: Mode, onTurn: () => void): boolean;
  /** The call waits for a person: later reads go on, and later calls of any other kind are held back. */
  standAside(): void;
  leave(): void;
}

interface Place {
  stage: "judging" | "waiting" | "ready" | "running";
  mode?: Mode;
  onTurn?: () => void;
}

const MAX_RUNNING = 8;

/** Orders the calls of one turn, or of one composite call. Each joins in the order proposed. */
export class Lane {
  readonly #places = new Set<Place>();
  readonly #isLoose: boolean;
  #running = 0;

  constructor({ isLoose = false } = {}) {
    this.#isLoose = isLoose;
  }

  join(): Ticket {
    const place: Place = { stage: "judging" };
    this.#places.add(place);
    const move = (stage: Place["stage"]) => {
      if (place.stage === "running") this.#running--;
      place.stage = stage;
      this.#admit();
    };
    return {
      isLoose: this.#isLoose,
      enter: (mode, onTurn) => {
        place.mode = mode;
        place.onTurn = onTurn;
        if (place.stage !== "running") move("ready");
        return place.stage === "running";
      },
      standAside: () => move("waiting"),
      leave: () => {
        this.#places.delete(place);
        move("judging");
      },
    };
  }

  #admit(): void {
    if (this.#isLoose) return this.#admitLoosely();
    let isFirst = true;
    let afterWaiting = false;
    for (const place of this.#places) {
      if (place.stage === "judging" || this.#running >= MAX_RUNNING) return;
      const mayStart = place.mode === "read" || (!afterWaiting && (place.mode === "beside" || isFirst));
      if (place.stage === "ready" && mayStart) {
        place.stage = "running";
        this.#running++;
        place.onTurn?.();
      }
      if (place.stage === "waiting") afterWaiting = true;
      // A read sees the writes proposed before it, unless those are held up by a person.
      else if (place.mode === "alone" && (place.stage === "running" || !afterWaiting)) return;
      isFirst = false;
    }
  }

  /** Calls take turns, and one that waits for a person holds back none. */
  #admitLoosely(): void {
    for (const place of this.#places) {
      if (place.stage === "judging" || this.#running >= MAX_RUNNING) return;
      if (place.stage !== "ready") continue;
      const running = [...this.#places].filter(({ stage }) => stage === "running");
      if (running.length > 0 && [place, ...running].some(({ mode }) => mode === "alone")) return;
      place.stage = "running";
      this.#running++;
      place.onTurn?.();
    }
  }
}
