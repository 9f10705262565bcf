// Keeps the session's work in this tab's storage, hands it to a server that has lost it, and
// shows notices.
import { button, html } from "./dom.js";
import { themeOf } from "./theme.js";

const KEY = "maxent-workspace";
const UNKEPT = {
  id: "unkept",
  alarming: true,
  text: "This work is too large for the browser to keep through a refresh. Save it with Share.",
};

export default class Keeper {
  constructor(parent) {
    this.text = html("p", { role: "alert", "data-testid": "notice" });
    const dismiss = button("Dismiss", () => this.show(this.notice, (this.dismissed = this.notice.id)));
    this.element = html("div", { class: "lab notice", hidden: true }, this.text, dismiss);
    // Outside Streamlit's own layers, so that it shows above an open popover.
    document.body.append(this.element);
    this.parent = parent;
  }

  update({ session, workspace, restored, notice, palette }, send) {
    this.element.style.color = getComputedStyle(this.parent).color;
    themeOf(this.element, palette);
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    if (kept && kept.session !== session && !restored) return send("restore", kept.workspace);
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ session, workspace }));
      this.show(notice);
    } catch {
      this.show(notice ?? UNKEPT);
    }
  }

  show(notice) {
    this.notice = notice;
    this.element.hidden = !notice || notice.id === this.dismissed;
    this.element.classList.toggle("alarming", Boolean(notice?.alarming));
    this.text.textContent = notice?.text ?? "";
  }

  destroy() {
    this.element.remove();
  }
}
