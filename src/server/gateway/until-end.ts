/** The same streamed response, which calls back when it has ended or its reader has left. */
export function untilEnd({ body, status, headers }: Response, onEnd: () => void): Response {
  const transformer = { flush: onEnd, cancel: onEnd };
  return new Response(body?.pipeThrough(new TransformStream(transformer)), { status, headers });
}
