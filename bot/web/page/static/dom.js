// The page's elements, and small tools.

import { host } from "./host.js";

export const ui = Object.fromEntries(
  [...host.element.querySelectorAll("[data-id]")].map((node) => [node.dataset.id, node]),
);
export const root = host.element.querySelector(".gist");
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

/** The one way in which a user's words get onto the page: as text. */
export function make(tag, className = "", text = "", more = {}) {
  return Object.assign(document.createElement(tag), { className, textContent: text }, more);
}

/** The index of the last item whose key is at most `value`, or -1. */
export function lastAtMost(items, value, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Cut between whole characters, of which a flag or a family is one. */
export function shorten(text, most) {
  if (text.length <= most) return text;
  const start = text.slice(0, 20 * most);
  const characters = Intl.Segmenter
    ? Array.from(new Intl.Segmenter().segment(start), ({ segment }) => segment)
    : [...start];
  return characters.length > most ? `${characters.slice(0, most - 1).join("").trimEnd()}…` : text;
}

export function percent(weight) {
  return `${(100 * weight).toFixed(weight < 0.1 ? 1 : 0)}%`;
}

/** Ask before something is thrown away. A frame may forbid the browser's own `confirm`. */
export function confirmed(question, verb) {
  ui.question.textContent = question;
  ui.yes.textContent = verb;
  ui.dialog.returnValue = "";
  ui.dialog.showModal();
  return new Promise((answer) => (ui.dialog.onclose = () => answer(ui.dialog.returnValue === "yes")));
}

/** A frame may lack the right to the clipboard, and plain HTTP has none. Then `node` is selected. */
export async function copied(node, text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    getSelection().selectAllChildren(node);
    return document.execCommand("copy");
  }
}

export function pause(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}
