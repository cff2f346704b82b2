// `base` is where the server is reached, with any path that it is mounted under.

export function consoleUrl(base: string): string {
  return `${base.replace(/\/+$/, "")}/console/`;
}

/** The code is in the fragment, which a browser puts in no request: no log or referrer has it. */
export function signInUrl(base: string, code: string): string {
  return `${consoleUrl(base)}#/sign-in/${code}`;
}

/** Where a wait is decided: in the console, or where that is off through the API. */
export function decisionUrl(base: string, waitId: string, hasConsole = true): string {
  return hasConsole ? `${consoleUrl(base)}#/inbox/${waitId}` : `${base.replace(/\/+$/, "")}/v1/waits/${waitId}`;
}
