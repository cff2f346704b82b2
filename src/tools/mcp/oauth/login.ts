import { auth, fetchToken, validateAuthorizationResponseIssuer } from "@modelcontextprotocol/client";
import type { Account } from "./account.ts";
import { askForChallenge } from "./challenge.ts";
import { discover, type Discovery, isSameIssuer, scopesIn } from "./discovery.ts";
import { GrantProvider } from "./provider.ts";
import { openRedirect, type Redirect } from "./redirect.ts";
import { AccessRefusal } from "./refusal.ts";
import { grantToMachine } from "./renew.ts";
import type { Grant } from "./token-file.ts";

const PATIENCE_MINUTES = 10;

export interface McpLoginOptions {
  /**
   * Sends a person to `url`. The login goes on when their browser comes back, or when `paste` is given the address
   * that it was sent to. `paste` gives the problem with an address, if there is one.
   */
  onUrl(this: void, url: URL, paste: (address: string) => string | undefined): void | Promise<void>;
  /** Asked for beside the usual scopes, and those of the last login. */
  scopes?: readonly string[];
  signal?: AbortSignal;
}

export interface Login {
  issuer: string;
  /** Those that were asked for. */
  scopes: string[];
}

/** Gets a new grant and stores it. The earlier one stands until then. */
export async function login(account: Account, options: McpLoginOptions): Promise<Login> {
  const { signal = new AbortController().signal, scopes = [] } = options;
  account.checkAddress(account.url);
  const saved = account.file.read();
  const challenge = (await askForChallenge(account, signal)) ?? saved.challenge;
  let grant: Grant;
  if (account.isMachine) {
    grant = await grantToMachine(account, challenge ?? {}, saved.grant);
  } else {
    const discovery = await discover(account, challenge ?? {}, saved.grant);
    checkUsable(account, discovery, challenge !== undefined);
    const earlier = isSameIssuer(saved.grant?.authority.issuer ?? "", discovery.authority.issuer)
      ? saved.grant
      : undefined;
    const wanted = new Set([...discovery.scopes, ...scopesIn(earlier?.scope), ...scopes]);
    // If the tokens cannot be stored, that is found out before a person is troubled.
    await account.file.edit(() => {});
    const redirect = await openRedirect(account.options.redirectUri);
    try {
      grant = await grantByPerson(account, { ...discovery, scopes: [...wanted] }, redirect, { ...options, signal });
    } finally {
      redirect.close();
    }
  }
  await account.file.edit((_, save) => save({ grant, challenge }));
  return { issuer: grant.authority.issuer, scopes: scopesIn(grant.scope) };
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

async function grantByPerson(
  account: Account,
  discovery: Discovery,
  redirect: Redirect,
  { onUrl, signal }: McpLoginOptions & { signal: AbortSignal },
): Promise<Grant> {
  const { url: serverUrl, fetch: fetchFn, access } = account;
  const { authorizationServerUrl, authorizationServerMetadata: metadata } = discovery.info;
  const scope = discovery.scopes.join(" ") || undefined;
  const provider = new GrantProvider(account, discovery, redirect);
  await auth(provider, { serverUrl, scope, fetchFn });
  const url = provider.authorizationUrl;
  if (!url) throw new Error("no authorization URL was made");

  const answer = await waitForAnswer(redirect, async () => onUrl(url, redirect.paste), signal);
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
