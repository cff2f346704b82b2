import type { Controls } from "./controls.ts";
import type { DomElement, DomWindow } from "./dom.ts";
import type { Description } from "./index.ts";
import type { Nodes } from "./nodes.ts";

declare const window: DomWindow;

export type Fields = ReturnType<typeof makeFields>;

/** Runs in the page. Reads and sets fields and forms, and knows which fields hold a secret. */
export function makeFields({ attribute, is, absolute, allIn, deepest }: Nodes, { nameOf }: Controls) {
  const { document } = window;
  /** A field stays one when a page shows the password. */
  const passwords = new WeakSet<DomElement>();
  const locked = new WeakSet<DomElement>();

  const fields = () => allIn(document).filter((each) => is(each, "input,textarea,select"));

  function isSecret(field: DomElement): boolean {
    if (field.type === "password") passwords.add(field);
    return passwords.has(field) || locked.has(field);
  }

  function formOf(element: DomElement): Description["form"] {
    const { form } = element;
    if (!form) return undefined;
    const own = fields().filter((field) => field.form === form);
    const isSent = (field: DomElement) =>
      !is(field, ":disabled") &&
      (is(field, "[type=checkbox],[type=radio]")
        ? field.checked
        : !is(field, "[type=submit],[type=button],[type=image],[type=reset]"));
    // Enter in a field presses the form's first button.
    const submitter = submits(element) ? element : allIn(document).find((each) => each.form === form && submits(each));
    const setting = (name: string) => (submitter && attribute(submitter, `form${name}`)) ?? attribute(form, name);
    const valueOf = (field: DomElement) => {
      if (field.files) return [...field.files].map(({ name }) => name).join(", ");
      const chosen = field.options && [...field.options].filter(({ selected }) => selected);
      return chosen ? chosen.map(({ value }) => value).join(", ") : (field.value ?? "");
    };
    return {
      action: absolute(setting("action") || document.URL),
      method: (setting("method") || "get").toUpperCase(),
      fields: [...own.filter(isSent), ...(submitter && attribute(submitter, "name") ? [submitter] : [])].map(
        (field) => {
          const name = attribute(field, "name") || nameOf(field) || attribute(field, "id") || "";
          const isToken =
            field.type === "hidden" && /csrf|xsrf|token|nonce|viewstate|eventvalidation|session/i.test(name);
          return { name, value: valueOf(field), isHidden: isSecret(field) || isToken };
        },
      ),
    };
  }

  function submits(element: DomElement): boolean {
    return Boolean(element.form) && is(element, "button,input") && /^(submit|image)$/.test(element.type ?? "");
  }

  function lock(field: DomElement): void {
    locked.add(field);
    for (const type of ["beforeinput", "copy", "cut", "dragstart"])
      field.addEventListener(type, (event) => locked.has(field) && event.preventDefault());
  }

  /** Through the prototype, where frameworks that watch the field's own `value` notice the change. */
  function setValue(field: DomElement, value: string): void {
    Reflect.set(Reflect.getPrototypeOf(field) ?? {}, "value", value, field);
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }

  return {
    formOf,
    submits,
    isLocked: (field: DomElement) => locked.has(field) && field.value !== "",

    /** The options of a list that have these labels or values, by position: -1 for one that it lacks. */
    findOptions(list: DomElement, wanted: string[]) {
      const options = [...(list.options ?? [])];
      const indexOf = (text: string) => {
        const byLabel = options.findIndex(({ label }) => label?.trim() === text.trim());
        return byLabel < 0 ? options.findIndex(({ value }) => value === text) : byLabel;
      };
      return { indexes: wanted.map(indexOf), labels: options.map(({ label }) => label ?? "") };
    },

    /** Gives it the focus, with the caret at its end, and says whether that worked. */
    focus(element: DomElement): boolean {
      const hasFocus = () => deepest((root) => root.activeElement) === element;
      const hadFocus = hasFocus();
      element.focus();
      if (hadFocus) return true;
      if (element.isContentEditable) {
        window.getSelection()?.selectAllChildren(element);
        window.getSelection()?.collapseToEnd();
      } else if (is(element, "input,textarea")) {
        // Fields such as `email` have no selection range, but a new value puts the caret at the end.
        const { value } = element;
        for (const each of ["", value]) Reflect.set(Reflect.getPrototypeOf(element) ?? {}, "value", each, element);
      }
      return hasFocus();
    },

    /** No keys are sent, since those go to whichever frame has taken the focus. Then the field can be neither edited nor copied. */
    enter(field: DomElement, credential: string): void {
      lock(field);
      setValue(field, credential);
    },

    unlock(field: DomElement): void {
      if (locked.delete(field)) setValue(field, "");
    },

    values: () =>
      fields()
        .filter((field) => field.value)
        .map((field) => ({ value: field.value ?? "", isSecret: isSecret(field), isLocked: locked.has(field) })),

    /** For a field that the page itself has filled with a credential. */
    lockHolding(value: string): void {
      for (const field of fields()) if (field.value === value && is(field, "input,textarea")) lock(field);
    },
  };
}
