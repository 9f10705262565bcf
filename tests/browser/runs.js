// Gives a page `running()`. Streamlit shows nothing between a click and the start of its run, so
// this listens to the socket. The numbers are those of the fields of BackMsg and ForwardMsg.
(() => {
  const [RERUN, METADATA, NEW_SESSION, FINISHED, FOR_RERUN] = [11, 2, 4, 6, 2];
  let [asked, begun, lingering] = [false, false, 0];
  window.running = () => asked || begun || lingering > 0;

  /** React sends a change, or draws an answer, by the end of the next frame. */
  function linger() {
    lingering++;
    requestAnimationFrame(() => setTimeout(() => lingering--));
  }

  /** A message's kind and its first byte. The hash and the metadata before it are short. */
  function kindOf(bytes, at = 0) {
    const field = bytes[at] >> 3;
    return field <= METADATA ? kindOf(bytes, at + 2 + bytes[at + 1]) : [field, bytes[at + 1]];
  }

  window.WebSocket = class extends WebSocket {
    constructor(...options) {
      super(...options);
      this.addEventListener("message", ({ data }) => {
        const [kind, status] = kindOf(new Uint8Array(data));
        if (kind === NEW_SESSION) [asked, begun] = [false, true];
        if (kind !== FINISHED || status === FOR_RERUN) return;
        begun = false;
        linger();
      });
    }

    send(bytes) {
      asked ||= bytes[0] >> 3 === RERUN;
      super.send(bytes);
    }
  };
  for (const name of ["click", "focusout"]) addEventListener(name, linger, true);
})();
