/** Work of which only the newest counts. Beginning again aborts what is under way, so that its answer never lands. */
export class Latest {
  #controller = null;

  begin() {
    this.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  abort() {
    this.#controller?.abort();
  }
}
