import {
  auth,
  fetchToken,
  type StoredOAuthClientInformation,
  validateAuthorizationResponseIssuer,
} from "@modelcontextprotocol/client";
import type { Account } from "./account.ts";
import { askForChallenge } from "./challenge.ts";
import { discover, type Discovery, isSameIssuer, scopesIn } from "./discovery.ts";
import { GrantProvider } from "./provider.ts";
import { openRedirect, type Redirect, type WayBack } from "./redirect.ts";
import { AccessRefusal } from "./refusal.ts";
import { grantToMachine } from "./renew.ts";
import type { Challenge, Grant } from "./token-file.ts";

export const PATIENCE_MINUTES = 10;

export interface McpLoginOptions {
  /**
   * Sends a person to `url`. The login goes on when their browser comes back, or when `paste` is given the address
   * that it was sent to. `paste` gives the problem with an address, if there is one.
   */
  onUrl(this: void, url: URL, paste: (address: string) => string | undefined): void | Promise<void>;
  /** Asked for beside the usual scopes, and those of the last login. */
  scopes?: readonly string[];
  /** Whose account it is, at a server with `oauth.perPrincipal`. */
  principal?: string;
  /** The runtime's `store`. If that is a Postgres URL, the tokens are kept there. */
  store?: string;
  signal?: AbortSignal;
}

export interface Login {
  issuer: string;
  /** Those that were asked for. */
  scopes: string[];
}

/** All that is needed to finish a login, in any process. It is JSON, and holds no secret of the config's. */
export interface WaitingLogin {
  discovery: Discovery;
  challenge: Challenge | undefined;
  uri: string;
  verifier: string;
  /** Only one that the config does not name. */
  client: StoredOAuthClientInformation | undefined;
}

/** A login that waits for its person. */
interface Authorization {
  /** Where the person must go. */
  url: URL;
  waiting: WaitingLogin;
}

/** Gets a new grant and stores it. The earlier one stands until then. */
export async function login(account: Account, options: McpLoginOptions): Promise<Login> {
  const { signal = new AbortController().signal, scopes = [], onUrl } = options;
  if (account.isMachine) {
    const { challenge, earlier } = await approach(account, signal);
    return store(account, await grantToMachine(account, challenge ?? {}, earlier), challenge);
  }
  const authorize = await prepareLogin(account, scopes, signal);
  const redirect = await openRedirect(account.options.redirectUri);
  try {
    const authorization = await authorize(redirect);
    const show = async () => onUrl(authorization.url, redirect.paste);
    return await finishLogin(account, authorization.waiting, await waitForAnswer(redirect, show, signal));
  } finally {
    redirect.close();
  }
}

/** Finds out all that could stop a person's login, before they are troubled. */
export async function prepareLogin(
  account: Account,
  scopes: readonly string[],
  signal: AbortSignal,
): Promise<(back: WayBack) => Promise<Authorization>> {
  const { challenge, earlier } = await approach(account, signal);
  const found = await discover(account, challenge ?? {}, earlier);
  checkUsable(account, found, challenge !== undefined);
  const kept = isSameIssuer(earlier?.authority.issuer ?? "", found.authority.issuer) ? scopesIn(earlier?.scope) : [];
  const discovery = { ...found, scopes: [...new Set([...found.scopes, ...kept, ...scopes])] };
  // Throws if the tokens could not be stored.
  await account.file.edit(() => {});
  return async (back) => {
    const provider = new GrantProvider(account, discovery, back);
    await auth(provider, { serverUrl: account.url, scope: scopeOf(discovery), fetchFn: account.fetch });
    if (!provider.authorizationUrl) throw new Error("no authorization URL was made");
    const client = account.ownClient ? undefined : provider.clientInformation();
    const waiting = { discovery, challenge, uri: back.uri, verifier: provider.codeVerifier(), client };
    return { url: provider.authorizationUrl, waiting };
  };
}

/** Takes the parameters that a person's browser came back with, and stores the grant. The earlier one stands until then. */
export async function finishLogin(account: Account, waiting: WaitingLogin, answer: URLSearchParams): Promise<Login> {
  const { discovery, challenge, uri, verifier, client } = waiting;
  const provider = new GrantProvider(account, discovery, { uri, state: answer.get("state") ?? "" });
  provider.saveCodeVerifier(verifier);
  if (client) provider.saveClientInformation(client);
  return store(account, await redeem(account, discovery, provider, answer), challenge);
}

async function approach(account: Account, signal: AbortSignal): Promise<{ challenge?: Challenge; earlier?: Grant }> {
  account.checkAddress(account.url);
  const saved = await account.file.read();
  return { challenge: (await askForChallenge(account, signal)) ?? saved.challenge, earlier: saved.grant };
}

async function store(account: Account, grant: Grant, challenge: Challenge | undefined): Promise<Login> {
  await account.file.edit((_, save) => save({ grant: { ...grant, linkedAt: Date.now() }, challenge }));
  return { issuer: grant.authority.issuer, scopes: scopesIn(grant.scope) };
}

function scopeOf({ scopes }: Discovery): string | undefined {
  return scopes.join(" ") || undefined;
}

function checkUsable({ options, ownClient }: Account, { info, authority }: Discovery, wasChallenged: boolean): void {
  const metadata = info.authorizationServerMetadata;
  if (!metadata) {
    if (wasChallenged) return;
    throw new AccessRefusal("It asks for no login, and names no authorization server. Check its `url`.");
  }
  const refuse = (problem: string) => new AccessRefusal(`Its authorization server, ${authority.issuer}, ${problem}.`);
  if (!metadata.code_challenge_methods_supported && options.issuer === undefined) {
    throw refuse("does not say that it supports PKCE. If you know that it does, name it in `oauth.issuer`");
  }
  const takesDocument = options.clientMetadataUrl && metadata.client_id_metadata_document_supported;
  if (!ownClient && !takesDocument && !metadata.registration_endpoint) {
    const or = metadata.client_id_metadata_document_supported
      ? ", or host a document and set `oauth.clientMetadataUrl`"
      : "";
    throw refuse(`does not register clients by itself. Register one there and set \`oauth.clientId\`${or}`);
  }
}

async function redeem(
  account: Account,
  discovery: Discovery,
  provider: GrantProvider,
  answer: URLSearchParams,
): Promise<Grant> {
  const { fetch: fetchFn, access } = account;
  const { authorizationServerUrl, authorizationServerMetadata: metadata } = discovery.info;
  const scope = scopeOf(discovery);
  const iss = answer.get("iss") ?? undefined;
  // Before an error is believed, too: it may come from another authorization server.
  const issParameterSupported = metadata?.authorization_response_iss_parameter_supported === true;
  validateAuthorizationResponseIssuer({ iss, expectedIssuer: metadata?.issuer, issParameterSupported });
  const authorizationCode = answer.get("code");
  if (!authorizationCode) {
    const reason = access.describe([answer.get("error"), answer.get("error_description")].filter(Boolean).join(": "));
    const isScope = answer.get("error") === "invalid_scope";
    const fix = isScope ? ` It was asked for: ${scope}. \`${access.command("logout")}\` forgets earlier scopes.` : "";
    throw new AccessRefusal(`The authorization server said no (${reason}).${fix}`);
  }
  access.keepSecrets([authorizationCode]);
  const request = { metadata, resource: discovery.resource, authorizationCode, iss, fetchFn };
  return provider.grantOf(await fetchToken(provider, authorizationServerUrl, request), scope);
}

function waitForAnswer(redirect: Redirect, show: () => Promise<void>, cancel: AbortSignal): Promise<URLSearchParams> {
  cancel.throwIfAborted();
  const { promise, resolve, reject } = Promise.withResolvers<URLSearchParams>();
  const abort = () => reject(cancel.reason);
  const late = new Error(`no answer came within ${PATIENCE_MINUTES} minutes`);
  const timer = setTimeout(reject, PATIENCE_MINUTES * 60_000, late);
  cancel.addEventListener("abort", abort);
  void redirect.answer.then(resolve);
  show().catch(reject);
  return promise.finally(() => {
    clearTimeout(timer);
    cancel.removeEventListener("abort", abort);
  });
}
