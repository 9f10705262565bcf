// A socket that stalls at random, in order. It draws out the moments when a page is half updated.
window.WebSocket = class extends WebSocket {
  queues = { send: Promise.resolve(), receive: Promise.resolve() };

  inTurn(way, chance, task) {
    const stall = () => Math.random() < chance && new Promise((go) => setTimeout(go, 250 * Math.random()));
    this.queues[way] = this.queues[way].then(stall).then(task);
  }

  constructor(...options) {
    super(...options);
    this.addEventListener("message", (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      this.inTurn("receive", 0.05, () => this.dispatchEvent(new MessageEvent("message", { data: event.data })));
    });
  }

  send(bytes) {
    const copy = bytes.slice();
    this.inTurn("send", 0.5, () => super.send(copy));
  }
};
