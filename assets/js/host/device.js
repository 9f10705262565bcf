// Copies of each tab's work, kept on the device so that they outlive the tab.
//
// Every page load writes a copy of its own, so no two tabs write the same one. It removes the copy
// that it was loaded from, and a tab that is still open on that one writes it again.

const OURS = "maxent-";
const COPY = "maxent-kept-";
const SOURCE = "maxent-source"; // in the tab: the copy that holds its work
const TAKEN = "maxent-taken"; // on the device: the copy that was last taken over, and by which
export const WORKSPACE = "maxent-workspace"; // in the tab
export const MOST_COPIES = 50;

const keysOf = (storage, prefix) => Object.keys(storage).filter((key) => key.startsWith(prefix));

function clear(storage) {
  for (const key of keysOf(storage, OURS)) storage.removeItem(key);
}

export const hasCopies = () => keysOf(localStorage, COPY).length > 0;

/** Newest first. Each has its `key`, the time `saved`, its `path`, `contents` and the tab's `items`. */
export const copies = () =>
  keysOf(localStorage, COPY)
    .map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)) }))
    .sort((a, b) => b.saved - a.saved);

/** The packed work of the other tabs that have been in the lessons. */
export const otherWorkspaces = () =>
  copies()
    .filter(({ key, contents, items }) => key !== sessionStorage.getItem(SOURCE) && /^lessons\b/.test(contents) && items[WORKSPACE])
    .map(({ items }) => JSON.parse(items[WORKSPACE]).workspace);

export class Device {
  key = COPY + crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** Once set, this page is about to be replaced, and must write nothing more. */
  leaving = false;

  constructor(onTaken) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key === TAKEN && newValue?.startsWith(`${this.key} `)) onTaken();
    });
  }

  /** The copy that holds this tab's work, unless there is none or it has been forgotten. */
  get source() {
    const key = sessionStorage.getItem(SOURCE);
    return key && key in localStorage ? key : null;
  }

  /** Leave the source alone from now on. */
  disown() {
    sessionStorage.removeItem(SOURCE);
  }

  /** Copy this tab's work, and say whether there was room. No other work is removed for it. */
  save(contents) {
    if (this.leaving) return true;
    const { source } = this;
    if (!source && keysOf(localStorage, COPY).length >= MOST_COPIES) return false;
    const items = Object.fromEntries(keysOf(sessionStorage, OURS).map((key) => [key, sessionStorage.getItem(key)]));
    const inherited = source !== this.key && source && localStorage.getItem(source);
    try {
      if (inherited) localStorage.removeItem(source);
      localStorage.setItem(this.key, JSON.stringify({ saved: Date.now(), path: location.pathname, contents, items }));
      sessionStorage.setItem(SOURCE, this.key);
      if (inherited) localStorage.setItem(TAKEN, `${source} ${this.key}`);
      return true;
    } catch {
      if (inherited && !(this.key in localStorage)) localStorage.setItem(source, inherited);
      return false;
    }
  }

  /** Load the page afresh with `copy` as this tab's work. A lesson's address goes on top of it. */
  resume({ key, items, path }) {
    this.leaving = true;
    clear(sessionStorage);
    for (const [name, value] of Object.entries({ ...items, [SOURCE]: key })) sessionStorage.setItem(name, value);
    location.replace(!(this.key in localStorage) && location.search ? location.pathname + location.search : path);
  }

  forget({ key }) {
    localStorage.removeItem(key);
  }

  /** Forget every copy and this tab's work, and start afresh. */
  forgetAll() {
    this.leaving = true;
    clear(localStorage);
    // The player notes its step until the page has gone.
    addEventListener("pagehide", () => clear(sessionStorage));
    location.replace(location.pathname);
  }
}
