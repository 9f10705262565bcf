// Sends the clicker's keys, and presses of the lessons' own buttons, to the server.
const KEYS = { PageDown: "move 1", PageUp: "move -1", Escape: "leave" };

export default function ({ setTriggerValue }) {
  window.lessonListeners?.abort();
  const listeners = (window.lessonListeners = new AbortController());
  const { signal } = listeners;
  document.addEventListener("click", ({ target }) => {
    const command = target.closest?.("[data-command]")?.dataset.command;
    if (command) setTriggerValue("command", command);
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
    setTriggerValue("command", KEYS[event.key]);
  }, { signal, capture: true });
  return () => listeners.abort();
}
