// The offer to continue in a new tab, and the list of all the work that the device keeps.
import { copies, hasCopies } from "./device.js";
import { button, html } from "../dom.js";

const DECLINED = "maxent-declined";

const timeOf = ({ saved }) => new Date(saved).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

export class KeptWork {
  /** `resume(copy)` continues from a copy. */
  constructor(device, resume) {
    Object.assign(this, { device, resume });
    this.opener = button("Kept work", this.open, "history");
    this.opener.className = "kept-opener";
    this.offer = html("div", { class: "notice", role: "status", "data-testid": "offer", hidden: true });
    this.list = html("ul");
    this.dialog = html("dialog", { class: "kept", role: "dialog", "aria-label": "Kept work" },
      html("header", {}, html("h2", {}, "Work kept on this device"), button("Close", () => this.dialog.close())),
      this.list,
      html("footer", {},
        html("p", {}, "Whoever uses this browser next can open it. Forgetting all of it empties this tab too, and cannot be undone."),
        button("Forget all work", () => device.forgetAll())));
    addEventListener("storage", this.refresh);
    this.propose();
    this.refresh();
  }

  propose() {
    const [latest, ...older] = this.device.source || sessionStorage.getItem(DECLINED) ? [] : copies();
    if (!latest) return;
    this.offered = latest.key;
    this.offer.hidden = false;
    this.offer.append(
      html("p", {}, `${timeOf(latest)}: ${latest.contents}`),
      // Its tab may still be open, and have gone further since.
      this.continuer("Continue my work", () => copies().find(({ key }) => key === latest.key)),
      older.length ? button("Older", this.open) : "",
      button("Not now", () => {
        this.offer.hidden = true;
        sessionStorage.setItem(DECLINED, "yes");
      }, "close"));
  }

  continuer(label, find) {
    const element = button(label, () => (find() ? this.resume(find()) : this.open()));
    element.className = "primary";
    return element;
  }

  refresh = () => {
    this.opener.hidden = !hasCopies();
    if (this.device.source || !(this.offered in localStorage)) this.offer.hidden = true;
  };

  open = () => {
    const rows = copies().map((copy) => this.row(copy));
    this.list.replaceChildren(...(rows.length ? rows : [html("li", {}, "Nothing is kept.")]));
    if (!this.dialog.open) this.dialog.showModal();
    this.dialog.querySelector("button").focus();
  };

  row(copy) {
    const forget = () => {
      this.device.forget(copy);
      dispatchEvent(new Event("maxent-room"));
      this.refresh();
      this.open();
    };
    const actions = copy.key === this.device.source ? [html("em", {}, "This tab")]
      : [this.continuer("Continue", () => copies().find(({ key }) => key === copy.key)), button("Forget", forget)];
    return html("li", {}, html("p", {}, html("strong", {}, timeOf(copy)), html("br"), copy.contents), actions);
  }
}
