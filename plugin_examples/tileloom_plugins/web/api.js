// The server's protocol, over HTTP. No other module knows how requests travel.

const PROTOCOL = 1;

/** The method's result. Events go to `onEvent`, and aborting `signal` cancels the request. */
export async function call(method, params = {}, { signal, onEvent } = {}) {
  for await (const message of messages({ protocol: PROTOCOL, method, params }, signal)) {
    signal?.throwIfAborted();
    if (message.error) throw Object.assign(new Error(message.error.message), { kind: message.error.kind });
    if (message.result) return message.result;
    onEvent(message);
  }
}

async function* messages(request, signal) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("api", { method: "POST", headers, body: JSON.stringify(request), signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = chunk.value.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop();
      for (const line of lines) yield JSON.parse(line);
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error; // which is how fetch reports a lost connection
  }
  signal?.throwIfAborted();
  throw new Error("The server is not answering. Start `tileloom serve` again; your map is safe in this page.");
}
