import type { AgentRef, ChildRun, Variation } from "../core/child.ts";
import { FairleadError, rejectUnknownOptions, ToolError } from "../core/errors.ts";
import { isRecord } from "../core/json.ts";
import { delimit } from "../core/labels.ts";
import { plural, shorten, suggest } from "../core/text.ts";
import type { CompositeContext } from "../core/tool-context.ts";
import { ToolResult } from "../core/tool-result.ts";
import { composite, type CompositeTool } from "../core/tool.ts";
import { type Letter, Mailboxes } from "./mailboxes.ts";
import { checkAgentRef, checkCounts, checkLists } from "./option-checks.ts";
import { briefOf, checkDepth, DEFAULT_MAX_DEPTH, TASK_SCHEMA } from "./task.ts";

export interface Peer {
  agent: AgentRef;
  /** What it is for. Every peer is told. */
  role?: string;
  model?: Variation["model"];
  /** The part of its agent's tools that it keeps, by name or pattern. */
  tools?: readonly string[];
}

export interface PeersOptions {
  description?: string;
  members: Readonly<Record<string, Peer>>;
  /** Who gets the task, and whose last result is the team's. The first member by default. */
  lead?: string;
  /** How many messages they may send in all. 30 by default. */
  maxMessages?: number;
  /** 3 by default. */
  maxDepth?: number;
}

/** What a peer ends each of its turns with. */
interface Turn {
  messages: Omit<Letter, "from">[];
  result: string;
}

interface Member {
  /** Its last turn that ended well, which the next goes on from. */
  last?: string;
  result: string;
  failure?: string;
}

const MAX_TEXT_LENGTH = 20_000;
const ENDINGS = {
  idle: "All are idle.",
  waiting: "They stopped while waiting on each other:",
  limit: "They reached their limit of messages, and these were not delivered:",
};

/** Named agents that write to one another. Each works when it has mail, and the call ends when none has. */
export function peers(options: PeersOptions): CompositeTool<{ task: string; earlier?: string }> {
  checkPeers(options);
  const { members, maxMessages = 30, maxDepth = DEFAULT_MAX_DEPTH } = options;
  const names = Object.keys(members);
  const { lead = names[0] ?? "" } = options;
  return composite({
    description: options.description ?? `Give a task to a team (${names.join(", ")}), and get its result.`,
    inputSchema: TASK_SCHEMA,
    concurrent: true,
    agents: Object.values(members).map(({ agent }) => agent),
    async execute(input, context) {
      checkDepth(context, maxDepth);
      const team = new Team(members, new Mailboxes(maxMessages), context);
      await team.work(lead, briefOf(input));
      return team.report(lead);
    },
  });
}

class Team {
  readonly #peers: PeersOptions["members"];
  readonly #mail: Mailboxes;
  readonly #context: CompositeContext;
  readonly #members = new Map<string, Member>();
  readonly #working = new Map<string, Promise<void>>();

  constructor(members: PeersOptions["members"], mail: Mailboxes, context: CompositeContext) {
    this.#peers = members;
    this.#mail = mail;
    this.#context = context;
  }

  async work(lead: string, task: string): Promise<void> {
    this.#start(lead, task);
    while (this.#working.size > 0) {
      await Promise.race(this.#working.values());
      // The team has no result without its lead, so only the turns under way are seen out.
      if (this.#members.get(lead)?.failure !== undefined) continue;
      for (const name of Object.keys(this.#peers).filter((each) => !this.#working.has(each))) {
        const letters = this.#mail.take(name);
        if (letters.length === 0 || this.#members.get(name)?.failure !== undefined) continue;
        const texts = letters.map(
          ({ from, text, awaitsReply }) =>
            `From ${from}${awaitsReply ? ", who awaits your reply" : ""}:\n${delimit(text)}`,
        );
        this.#start(name, `${texts.join("\n\n")}\n\n[The team may send ${plural(this.#mail.left, "more message")}.]`);
      }
    }
  }

  #start(name: string, message: string): void {
    const peer = this.#peers[name];
    if (!peer) return;
    const member = this.#members.get(name) ?? { result: "" };
    this.#members.set(name, member);
    const others = Object.keys(this.#peers).filter((each) => each !== name);
    const turn = this.#context.run(peer.agent, message, {
      model: peer.model,
      tools: { only: peer.tools, except: [this.#context.tool] },
      moreInstructions: instructionsFor(name, this.#peers),
      output: turnSchema(others),
      continues: member.last,
      label: name,
    });
    this.#working.set(
      name,
      turn.then((run) => this.#end(name, member, run)),
    );
  }

  #end(name: string, member: Member, run: ChildRun): void {
    this.#working.delete(name);
    if (run.status === "done") {
      // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- it has passed the schema of a turn
      const { messages, result } = run.output as unknown as Turn;
      Object.assign(member, { last: run.id, result: result || member.result });
      for (const message of messages) this.#mail.send({ ...message, from: name });
    } else member.failure = run.reason ?? "It did not finish.";

    // Nobody is left waiting on one who can no longer answer.
    for (const [peer, { failure }] of this.#members) {
      if (failure !== undefined) this.#mail.giveUpOn(peer, `[It has failed, and will not answer: ${failure}]`);
    }
  }

  report(lead: string): ToolResult {
    const { sent, undelivered } = this.#mail;
    const members = [...this.#members];
    const failed = members.flatMap(([peer, { failure }]) => (failure === undefined ? [] : { peer, reason: failure }));
    const { result = "", failure } = this.#members.get(lead) ?? {};
    if (failure !== undefined) throw new ToolError(`The team's lead, \`${lead}\`, did not finish. ${failure}`);
    const waiting = this.#mail.waiting();
    const ending = undelivered.length > 0 ? "limit" : waiting.length > 0 ? "waiting" : "idle";
    const results = Object.fromEntries(members.map(([name, member]) => [name, member.result]));
    const details =
      ending === "limit"
        ? undelivered.map(({ from, to, text }) => `${from} to ${to}: ${shorten(text, 200)}`)
        : waiting.map(({ peer, on }) => `${peer} on ${on}`);
    const remarks = [
      ...(ending === "idle" && result !== ""
        ? []
        : [`[${ENDINGS[ending]} ${shorten(details.join("; "), 2000)}`.trimEnd() + "]"]),
      ...failed.map(({ peer, reason }) => `[\`${peer}\` failed: ${reason}]`),
    ];
    return new ToolResult(
      { result, ending, results, messages: sent.length, waiting, failed },
      [result, ...remarks].join("\n").trim(),
    );
  }
}

function instructionsFor(name: string, members: PeersOptions["members"]): string {
  const roster = Object.entries(members).map(([each, { role }]) => `\n- ${each}${role ? `: ${role}` : ""}`);
  return (
    `You are ${name}, one of these peers:${roster.join("")}\n` +
    "Do what you can, then end your turn with the messages that you want to send. You are woken when one comes for you. " +
    "The others see only what you send them. Send nothing when there is nothing to add: the work ends when nobody has mail. " +
    "`result` is your own result so far."
  );
}

function turnSchema(others: string[]) {
  const message = {
    type: "object",
    properties: {
      to: { type: "string", enum: others },
      text: { type: "string", maxLength: MAX_TEXT_LENGTH },
      awaitsReply: { type: "boolean" },
    },
    required: ["to", "text", "awaitsReply"],
    additionalProperties: false,
  };
  return {
    type: "object",
    properties: { messages: { type: "array", items: message }, result: { type: "string" } },
    required: ["messages", "result"],
    additionalProperties: false,
  };
}

function checkPeers(options: PeersOptions): void {
  rejectUnknownOptions("peers()", options, ["description", "members", "lead", "maxMessages", "maxDepth"]);
  const { members, lead, maxMessages, maxDepth } = options;
  checkCounts("peers()", { maxMessages, maxDepth }, 1);
  const names = isRecord(members) ? Object.keys(members) : [];
  if (names.length < 2) throw new FairleadError("usage", "Peers need two `members` or more, by name.");
  if (lead !== undefined && !names.includes(lead))
    throw new FairleadError("usage", `\`lead\` must name a member.${suggest(lead, names)}`);
  for (const [name, peer] of Object.entries(members)) {
    rejectUnknownOptions(`The peer \`${name}\``, peer, ["agent", "role", "model", "tools"]);
    checkAgentRef(`The \`agent\` of the peer \`${name}\``, peer.agent);
    checkLists(`the peer \`${name}\``, { tools: peer.tools });
  }
}
