import type { Redirection } from "unbash";
import { ANY_WORD, couldStartWith, headOf, type Word, wordsOf } from "./words.ts";

export interface Redirect {
  /** Without its descriptor: `>` for `2>`. */
  operator: string;
  target: Word;
  /** It may write a file or open a connection, so an allow rule must spell it out. */
  reachesOut: boolean;
  text: string;
}

/** Here-documents and here-strings are data, and give none. */
export function redirectsOf(nodes: readonly Redirection[]): Redirect[] {
  return nodes.flatMap((node) => {
    if (node.type !== "Redirect") return [];
    const { operator, descriptor } = node;
    const [target = ANY_WORD] = node.target ? wordsOf(node.target) : [];
    const isPipe = node.target?.parts?.length === 1 && node.target.parts[0]?.type === "ProcessSubstitution";
    const reachesOut = descriptor?.type === "FileDescriptorVariable" || (!isPipe && opens(operator, target));
    const number = descriptor?.type === "FileDescriptor" ? descriptor.value : "";
    const text = `${number}${operator}${operator.endsWith("&") ? "" : " "}${node.target?.text ?? ""}`;
    return [{ operator, target, reachesOut, text }];
  });
}

function opens(operator: string, target: Word): boolean {
  if (operator === "<") return couldStartWith(target, "/dev/tcp/") || couldStartWith(target, "/dev/udp/");
  if (typeof target !== "string") return true;
  return !(operator.endsWith("&") ? /^(\d+-?|-|\/dev\/null)$/ : /^\/dev\/(null|stdout|stderr|fd\/\d+)$/).test(target);
}

/** The text on a command's standard input, where the line itself gives all of it. */
export function inputOf(nodes: readonly Redirection[]): Word {
  const node = nodes.findLast(({ operator }) => operator.startsWith("<"));
  if (!node || node.descriptor || node.type === "Redirect") return ANY_WORD;
  if (node.type === "HereDoc")
    return node.delimiter?.quoted || !/[$`\\]/.test(node.body.text) ? node.body.text : ANY_WORD;
  const words = node.target ? wordsOf(node.target) : [];
  return words.every((word) => typeof word === "string") ? words.map(headOf).join(" ") : ANY_WORD;
}
