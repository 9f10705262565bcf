// The site's catalogue, and the files that it names. They are scripts, since a page on disk cannot fetch.
import { html } from "../dom.js";

export const catalogue = JSON.parse(document.getElementById("catalogue").textContent);

const MISSING = "Part of this site could not be loaded. Check the connection, and reload the page.";
const loads = new Map();

// Each data file calls this (pages/site/files.py).
window.maxentData = (data) => (document.currentScript.data = data);

export function load(src) {
  if (!loads.has(src)) {
    loads.set(src, new Promise((resolve, reject) => {
      const onerror = () => {
        loads.delete(src);
        reject(new Error(MISSING));
      };
      document.head.append(html("script", { src, onload: ({ target }) => resolve(target.data), onerror }));
    }));
  }
  return loads.get(src);
}

/** Whoever needs it later will hear of a failure. */
export const preload = (src) => src && load(src).catch(() => {});
