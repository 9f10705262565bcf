// Element builders. Text only ever enters as text nodes or attributes, never as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child != null && child !== false));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Make `parent`'s children like `wanted`, keeping those it has: a finger may be on one. */
export function reconcile(parent, wanted) {
  const present = [...parent.childNodes];
  for (const extra of present.slice(wanted.length)) extra.remove();
  wanted.forEach((node, i) => {
    const old = present[i];
    if (!old) return parent.append(node);
    if (old.isEqualNode(node)) return;
    if (old.nodeName !== node.nodeName || !node.attributes) return old.replaceWith(node);
    for (const { name } of [...old.attributes]) if (!node.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of node.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    reconcile(old, [...node.childNodes]);
  });
}

const ICONS = {
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  first: "M6 6v12M18 6l-7 6 7 6",
  last: "M18 6v12M6 6l7 6-7 6",
  back: "M15 6l-7 6 7 6",
  forward: "M9 6l7 6-7 6",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  history: "M4 12a8 8 0 1 0 2.6-5.9L4 8.5M4 4v4.5h4.5M12 8v4l3 2",
  help: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M9.5 9.5a2.5 2.5 0 1 1 3.6 2.2c-.7.4-1.1.9-1.1 1.6M12 16.7v.1",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
};

export const icon = (name) =>
  svg("svg", { viewBox: "0 0 24 24", class: `icon ${name}`, "aria-hidden": "true" },
    svg("path", { d: ICONS[name] }));

/** A button named `label`, which shows the icon `picture` if there is one. */
export const button = (label, onclick, picture) =>
  html("button", { type: "button", onclick, "aria-label": picture && label, title: picture && label },
    picture ? icon(picture) : label);

/** The words of a text that was written for Plotly, which has tags and entities in it. */
export const plainText = (markup) =>
  (/[<&]/.test(markup) ? new DOMParser().parseFromString(markup, "text/html").body.textContent : markup);

export const isTyping = (event) =>
  event.target.matches?.("input:not([type=range]), textarea, select, [contenteditable]");

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export function download(name, href) {
  html("a", { href, download: name }).click();
}
