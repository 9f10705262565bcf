// Keeps the session's work in this tab's storage, hands it to a server that has lost it, and
// shows notices.
import { button, html } from "./dom.js";
import { repairStreamlit } from "./repairs.js";
import { themeOf } from "./theme.js";

const KEY = "maxent-workspace";
const UNKEPT = {
  id: "unkept",
  alarming: true,
  text: "This work is too large for the browser to keep through a refresh. Save it with Share.",
};

/** Work from an earlier session that this one has yet to take back. */
export function unrestored({ session, restored }) {
  const kept = restored ? null : JSON.parse(sessionStorage.getItem(KEY));
  return kept?.session === session ? undefined : kept?.workspace;
}

export default class Keeper {
  constructor(parent) {
    this.parent = parent;
    this.text = html("p", { role: "alert", "data-testid": "notice" });
    this.element = html("div", { class: "lab notice", hidden: true }, this.text, button("Dismiss", this.dismiss));
    // Outside Streamlit's own layers, so that it shows above an open popover.
    document.body.append(this.element);
    addEventListener("maxent-edit", this.dismiss);
    addEventListener("maxent-notice", ({ detail }) => this.show(detail));
    repairStreamlit();
  }

  update(data, send) {
    const { session, workspace, notice } = data;
    this.element.style.color = getComputedStyle(this.parent).color;
    themeOf(this.element, data.palette);
    if (unrestored(data)) return send("restore", unrestored(data));
    try {
      sessionStorage.setItem(KEY, JSON.stringify({ session, workspace }));
      this.show(notice);
    } catch {
      this.show(notice ?? UNKEPT);
    }
  }

  dismiss = () => {
    this.dismissed = this.notice?.id;
    this.element.hidden = true;
  };

  show(notice) {
    if (notice?.id !== this.notice?.id) {
      clearTimeout(this.timer);
      if (notice && !notice.alarming) this.timer = setTimeout(this.dismiss, 6000 + 40 * notice.text.length);
    }
    this.notice = notice;
    this.element.hidden = !notice || notice.id === this.dismissed;
    this.element.classList.toggle("alarming", Boolean(notice?.alarming));
    this.text.textContent = notice?.text ?? "";
  }

  destroy() {
    removeEventListener("maxent-edit", this.dismiss);
    this.element.remove();
  }
}
