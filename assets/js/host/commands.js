// Sends the clicker's keys, and presses of the lessons' own buttons, to the server, and keeps
// the address at the current beat.
const KEYS = { PageDown: "move 1", PageUp: "move -1", Escape: "leave" };

export default function ({ data, setStateValue }) {
  history.replaceState(history.state, "", location.pathname + data.query);
  // Streamlit merges events that come close together, so each is sent until the server has heard it.
  const queue = (window.lessonQueue ??= { count: 0, sent: [] });
  queue.count = Math.max(queue.count, data.heard);
  queue.sent = queue.sent.filter(([session, count]) => session === data.session && count > data.heard);
  const send = (command) => {
    queue.sent.push([data.session, ++queue.count, command]);
    setStateValue("commands", [...queue.sent]);
  };
  window.lessonListeners?.abort();
  const listeners = (window.lessonListeners = new AbortController());
  const { signal } = listeners;
  document.addEventListener("click", ({ target }) => {
    const command = target.closest?.("[data-command]")?.dataset.command;
    if (command) send(command);
  }, { signal });
  document.addEventListener("keydown", (event) => {
    const wanted = event.key === "Escape" ? ".st-key-presenting" : ".story";
    const busy = event.repeat || event.ctrlKey || event.metaKey || event.target.matches?.("textarea")
      || document.querySelector("[role=dialog], [role=listbox]");
    if (!(event.key in KEYS) || busy || !document.querySelector(wanted)) return;
    if (event.key === "Escape" && event.target.closest?.(".editor")) return;
    // A slider in focus would take the clicker's keys for itself.
    event.preventDefault();
    event.stopPropagation();
    send(KEYS[event.key]);
  }, { signal, capture: true });
  return () => listeners.abort();
}
