import type { DomElement, DomNode, DomRoot, DomWindow } from "./dom.ts";

declare const window: DomWindow;

export type Nodes = ReturnType<typeof makeNodes>;

/** Runs in the page. Walks and reads a document, through its shadow roots and slots. */
export function makeNodes() {
  const { document } = window;

  // A form's own members are shadowed by fields of the same name.
  const attribute = (element: DomElement, name: string) => window.Element.prototype.getAttribute.call(element, name);
  const is = (element: DomElement, selector: string) => window.Element.prototype.matches.call(element, selector);
  const isElement = (node: DomNode): node is DomElement => node.nodeType === 1;
  const absolute = (address: string) => URL.parse(address, document.baseURI)?.href ?? address;

  function lineage(element: DomElement): DomElement[] {
    const parent = element.assignedSlot ?? element.parentElement ?? element.getRootNode().host;
    return parent && isElement(parent) ? [element, ...lineage(parent)] : [element];
  }

  function allIn(root: Pick<DomRoot, "querySelectorAll">): DomElement[] {
    return [...root.querySelectorAll("*")].flatMap((each) =>
      each.shadowRoot ? [each, ...allIn(each.shadowRoot)] : each,
    );
  }

  function textIn(node: DomNode, leaveOut = "select,textarea"): string {
    if (!isElement(node)) return node.nodeType === 3 ? (node.textContent ?? "") : "";
    const { display } = window.getComputedStyle(node);
    if (display === "none" || is(node, leaveOut)) return "";
    const children = node.assignedNodes?.({ flatten: true }) ?? [...(node.shadowRoot ?? node).childNodes];
    const label = attribute(node, "aria-label") ?? attribute(node, "alt");
    const text = label ?? children.map((child) => textIn(child, leaveOut)).join("");
    return /^(inline|contents)$/.test(display) && label === null ? text : ` ${text} `;
  }

  function deepest(find: (root: DomRoot) => DomElement | null): DomElement | null {
    let element = find(document);
    for (let inner; element?.shadowRoot && (inner = find(element.shadowRoot)) && inner !== element;) element = inner;
    return element ?? document.documentElement;
  }

  return { attribute, is, absolute, lineage, allIn, textIn, deepest };
}
