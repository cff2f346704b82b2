import { type Controls, makeControls } from "./controls.ts";
import type { DomElement, DomWindow, Rect } from "./dom.ts";
import { type Fields, makeFields } from "./fields.ts";
import { makeNodes, type Nodes } from "./nodes.ts";

declare const window: DomWindow;

/** What an element is, in the page's own words. Nothing here has been scrubbed. */
export interface Description {
  role: string;
  name: string;
  /** `plain` is text or an image that may or may not answer a click. */
  kind: "text" | "multiline" | "select" | "toggle" | "file" | "field" | "link" | "button" | "plain";
  isSubmit: boolean;
  isDisabled: boolean;
  /** It holds a credential. */
  isLocked: boolean;
  /** Markup that says that pressing or changing it sends something, such as `data-method="delete"`. */
  isMarkedToSend: boolean;
  /** It opens a menu or a section. */
  isDisclosure: boolean;
  language: string;
  href: string | undefined;
  /** The text of its row, list item or dialog. */
  item: string;
  form: { action: string; method: string; fields: { name: string; value: string; isHidden: boolean }[] } | undefined;
}

export type Probe = ReturnType<typeof makeProbe>;

/**
 * An expression that makes the probe in a page, once for each document. Each part gets there as its source text, and so
 * can use nothing but its parameters. The page can mislead the probe, but could as well make any element do anything:
 * origins and the identity of documents are never taken from it.
 */
export const PROBE = `(() => {
  const nodes = (${makeNodes.toString()})();
  const controls = (${makeControls.toString()})(nodes);
  return (${makeProbe.toString()})(nodes, controls, (${makeFields.toString()})(nodes, controls));
})()`;

function makeProbe(
  { attribute, is, absolute, lineage, allIn, deepest }: Nodes,
  { nameOf, roleOf, kindOf, itemOf, ...controls }: Controls,
  { formOf, submits, isLocked, ...fields }: Fields,
) {
  const { document } = window;
  const SENDS = "[data-confirm],[data-turbo-confirm],[hx-post],[hx-put],[hx-patch],[hx-delete]";

  return {
    ...controls,
    ...fields,
    at: (x: number, y: number) => deepest((root) => root.elementFromPoint(x, y)),
    focused: () => deepest((root) => root.activeElement),

    boxOf(element: DomElement): Rect {
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x, y, width, height };
    },

    /** Where the document in a frame begins, and how much it is scaled. */
    placeOf(frame: DomElement) {
      const { x, y, width } = frame.getBoundingClientRect();
      const { paddingLeft, paddingTop } = window.getComputedStyle(frame);
      const scale = width / (frame.offsetWidth || width) || 1;
      return {
        x: x + (frame.clientLeft + parseFloat(paddingLeft)) * scale,
        y: y + (frame.clientTop + parseFloat(paddingTop)) * scale,
        scale,
      };
    },

    describe(element: DomElement): Description {
      const role = roleOf(element);
      const above = lineage(element);
      const link = above.find((each) => is(each, "a[href],area[href]"));
      const method = attribute(element, "data-method") ?? attribute(element, "data-turbo-method") ?? "get";
      const scripts = ["onclick", "onchange", "href"].map((name) => attribute(element, name) ?? "").join(" ");
      return {
        role,
        name: nameOf(element),
        kind: kindOf(element, role),
        isSubmit: submits(element),
        isDisabled: is(element, ":disabled"),
        isLocked: isLocked(element),
        isMarkedToSend: is(element, SENDS) || !/^get$/i.test(method) || /(submit|postback)\w*\s*\(/i.test(scripts),
        isDisclosure: is(element, "summary,[role=tab],[role=combobox],[aria-expanded],[aria-haspopup]"),
        language: above.map((each) => attribute(each, "lang")).find(Boolean) ?? "",
        href: link && absolute(attribute(link, "href") ?? ""),
        item: itemOf(element),
        form: formOf(element),
      };
    },

    text(): string {
      const shadows = allIn(document).flatMap(({ shadowRoot }) => [...(shadowRoot?.children ?? [])]);
      const shown = [document.body ?? document.documentElement, ...shadows.filter((each) => each.checkVisibility())];
      return shown.map((each) => each?.innerText ?? "").join("\n");
    },
  };
}
