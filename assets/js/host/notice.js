// One message at the top of the page. An alarming one stays until it is dismissed.
import { button, html } from "../dom.js";

export class Notice {
  dismissed = new Set();

  constructor(name) {
    this.text = html("p", { role: "alert", "data-testid": name });
    this.element = html("div", { class: "notice", hidden: true }, this.text, button("Dismiss", this.dismiss));
  }

  dismiss = () => {
    this.dismissed.add(this.notice?.id);
    this.element.hidden = true;
  };

  show(notice) {
    if (notice?.id !== this.notice?.id) {
      clearTimeout(this.timer);
      if (notice && !notice.alarming) this.timer = setTimeout(this.dismiss, 6000 + 40 * notice.text.length);
    }
    this.notice = notice;
    this.element.hidden = !notice || this.dismissed.has(notice.id);
    this.element.classList.toggle("alarming", Boolean(notice?.alarming));
    this.text.textContent = notice?.text ?? "";
  }
}
