// One line at the top of the page, for what went wrong.
const element = document.querySelector(".site-notice");
element.onclick = () => notify("");

export function notify(words) {
  Object.assign(element, { textContent: words, hidden: !words });
}
