// The page's elements, and small tools. All the scripts share one scope, in which Gradio provides
// `element`, `props` and `server`, and page.py provides `setup`.

const ui = Object.fromEntries(
  [...element.querySelectorAll("[data-id]")].map((node) => [node.dataset.id, node]),
);
const root = element.querySelector(".gist");
const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** The one way in which a user's words get onto the page: as text. */
function make(tag, className = "", text = "", more = {}) {
  return Object.assign(document.createElement(tag), { className, textContent: text }, more);
}

/** The index of the last item whose key is at most `value`, or -1. */
function lastAtMost(items, value, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Cut between whole characters, of which a flag or a family is one. */
function shorten(text, most) {
  if (text.length <= most) return text;
  const start = text.slice(0, 20 * most);
  const characters = Intl.Segmenter
    ? Array.from(new Intl.Segmenter().segment(start), ({ segment }) => segment)
    : [...start];
  return characters.length > most ? `${characters.slice(0, most - 1).join("").trimEnd()}…` : text;
}

function percent(weight) {
  return `${(100 * weight).toFixed(weight < 0.1 ? 1 : 0)}%`;
}

/** Ask before something is thrown away. A frame may forbid the browser's own `confirm`. */
function confirmed(question, verb) {
  ui.question.textContent = question;
  ui.yes.textContent = verb;
  ui.dialog.returnValue = "";
  ui.dialog.showModal();
  return new Promise((answer) => (ui.dialog.onclose = () => answer(ui.dialog.returnValue === "yes")));
}
