// Keeps the session's work in this tab and on the device, hands it to a server that has lost it,
// and shows notices.
import { Device, MOST_COPIES, WORKSPACE } from "./device.js";
import { html } from "../dom.js";
import { KeptWork } from "./kept_work.js";
import { Notice } from "./notice.js";
import { repairStreamlit } from "./repairs.js";
import { themeOf } from "../theme.js";
import { Typing } from "./typing.js";

const TOO_LARGE = "This work is too large for the browser to keep, even through a refresh. Save it with Share.";
const NO_ROOM = "The latest changes will go when this tab closes: the browser has room for the work of "
  + `${MOST_COPIES} tabs, and about 5 MB. Forget some under Kept work, or save this with Share.`;

const owed = new Map(); // by session, since a widget that loads late is given its old data first

/** Work from an earlier session that this one had yet to take back when it sent this data. */
export function unrestored({ session, restored }) {
  if (restored) return undefined;
  const kept = JSON.parse(sessionStorage.getItem(WORKSPACE));
  if (kept && kept.session !== session) owed.set(session, kept.workspace);
  return owed.get(session);
}

/** One for the life of the page, though Streamlit may mount its widget again. */
class Keeping {
  device = new Device(() => this.copy());
  notice = new Notice("notice");
  warning = new Notice("unkept");
  kept = new KeptWork(this.device, (copy) => this.resume(copy));
  typing = new Typing(() => (this.edited = true));
  warnings = 0;

  constructor() {
    const { kept, notice, typing, warning } = this;
    // Outside Streamlit's own layers, so that it shows above an open popover.
    this.element = html("div", { class: "lab keeper" },
      kept.opener,
      html("div", { class: "notices" }, notice.element, warning.element, typing.element, kept.offer),
      kept.dialog);
    document.body.append(this.element);
    repairStreamlit();
    for (const name of ["pointerdown", "click", "keydown", "input", "drop"]) {
      addEventListener(name, () => (this.touched = true), true);
    }
    addEventListener("maxent-notice", ({ detail }) => notice.show(detail));
    addEventListener("maxent-room", () => this.trouble === NO_ROOM && this.copy());
    addEventListener("maxent-edit", () => {
      notice.dismiss();
      this.edited = true;
    });
    // The server may not have answered the last edit yet.
    const flush = () => this.edited && this.copy();
    addEventListener("pagehide", flush);
    document.addEventListener("visibilitychange", flush);
  }

  keep({ session, workspace, contents, apart, notice }) {
    const changed = workspace !== this.workspace;
    if (apart && session !== this.session) this.device.disown();
    Object.assign(this, { session, workspace, contents });
    this.typing.answered(notice);
    try {
      sessionStorage.setItem(WORKSPACE, JSON.stringify({ session, workspace }));
    } catch {
      return this.warn(TOO_LARGE);
    }
    // A page or a link that was only looked at is nobody's work.
    if (changed && (this.device.source || (this.touched && this.begun))) this.copy();
    this.begun = true;
  }

  copy() {
    this.edited = false;
    this.warn(this.device.save(this.contents) ? null : NO_ROOM);
    this.kept.refresh();
  }

  warn(text) {
    if (text === this.trouble) return;
    this.trouble = text;
    this.warning.show(text && { id: ++this.warnings, text, alarming: true });
  }

  resume(copy) {
    if (this.edited) this.copy();
    if (this.trouble && !confirm("This tab's own work is not kept, and would be lost. Continue?")) return;
    this.device.resume(copy);
  }
}

let keeping;

export default class Keeper {
  constructor(parent) {
    this.parent = parent;
    keeping ??= new Keeping();
  }

  update(data, send) {
    keeping.element.style.color = getComputedStyle(this.parent).color;
    keeping.element.style.fontFamily = getComputedStyle(this.parent).fontFamily;
    document.body.dataset.theme = themeOf(keeping.element, data.palette).dark ? "dark" : "light";
    if (keeping.device.leaving) return;
    if (unrestored(data)) return send("restore", unrestored(data));
    keeping.keep(data);
    keeping.notice.show(data.notice);
  }

  destroy() {}
}
