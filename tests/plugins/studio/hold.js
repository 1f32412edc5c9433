// Lets a test act while an answer of the real server is still on its way.
{
  const realFetch = window.fetch;
  let wanted = null;

  window.hold = (method, after) => {
    const { promise, resolve } = Promise.withResolvers();
    wanted = { method, after, released: promise };
    Object.assign(window, { release: resolve, isHeld: false });
  };

  window.fetch = async (url, options) => {
    if (JSON.parse(options.body).method !== wanted?.method) return realFetch(url, options);
    const { after, released } = wanted;
    wanted = null;
    const text = await (await realFetch(url, options)).text();
    const cut = after ? text.indexOf("\n", text.indexOf(after)) + 1 : 0;
    const start = async (stream) => {
      stream.enqueue(new TextEncoder().encode(text.slice(0, cut)));
      window.isHeld = true;
      await released;
      stream.enqueue(new TextEncoder().encode(text.slice(cut)));
      stream.close();
    };
    return new Response(new ReadableStream({ start: (stream) => void start(stream) }));
  };
}
