// The controls that shape a reply: the model, the summary's length and style, and Settings.

import { calm, root, ui } from "./dom.js";
import { model, setup } from "./model.js";

const KEY_CHANGE = 300; // milliseconds within which a menu's change is taken for the last key's
const controls = [ui.model, ui.length, ui.style, ...ui.settings.querySelectorAll("input")];
const property = (control) => (control.type === "checkbox" ? "checked" : "value");

export function settingValues() {
  return controls.map((control) => control[property(control)]);
}

export function restoreSettings(values) {
  for (const [at, control] of controls.entries()) control[property(control)] = values[at];
  if (ui.model.selectedIndex < 0) ui.model.selectedIndex = 0;
  followModel();
}

export function shape() {
  return { length: ui.length.value, style: ui.style.value || "prose" };
}

/** The numbers that are set. One that the server would refuse is named as the page names it. */
export function decoding() {
  const numbers = {};
  for (const { name, value, min, max, step, validity, labels } of ui.settings.querySelectorAll("[type=number]")) {
    const isWhole = !step;
    if (validity.badInput || validity.rangeUnderflow || validity.rangeOverflow || (isWhole && validity.stepMismatch)) {
      const wanted = `${isWhole ? "whole " : ""}number from ${min} to ${Number(max).toLocaleString("en")}`;
      throw new Error(`${labels[0].textContent.trim()} must be a ${wanted}. Change it in Settings.`);
    }
    if (value) numbers[name] = Number(value);
  }
  return numbers;
}

/** The keys walk through a closed menu and change it at each step. Then Enter or leaving it decides. */
export function onReshape(reshape) {
  const menus = [ui.length, ui.style];
  let keyTime = -Infinity;
  let before = null; // the shape when the walk began
  const decide = () => {
    if (before !== JSON.stringify(shape())) reshape();
    before = null;
  };
  for (const menu of menus) {
    menu.onkeydown = (event) => {
      if (event.key === "Enter" && before) {
        event.preventDefault();
        decide();
      } else if (!["Enter", " ", "Tab"].includes(event.key)) {
        keyTime = performance.now();
        before ??= JSON.stringify(shape());
      }
    };
    menu.onchange = () => performance.now() - keyTime > KEY_CHANGE && decide();
    menu.onblur = ({ relatedTarget }) => before && !menus.includes(relatedTarget) && decide();
  }
}

/** Offer only what the chosen checkpoint can do. */
export function followModel() {
  const { attends, reads, styles, general } = model();
  for (const option of ui.style.options) option.hidden = option.disabled = !styles.includes(option.value);
  if (!styles.includes(ui.style.value)) ui.style.value = styles[0] ?? "";
  ui.blind.hidden = attends;
  ui.length.hidden = ui.style.hidden = !general || !styles.length;
  ui.examples.hidden = !general;
  ui.attach.hidden = !reads;
  ui.message.placeholder = !reads ? "Write a message" : general ? "Paste, drop files or ask" : "Paste a text or drop files";
  ui.pitch.textContent = reads
    ? "Give me a text. I sum it up, answer your questions and show which words I used."
    : "Say something. I reply, and show which of your words I used.";
}

ui.model.append(...setup.models.map(({ name }) => new Option(name)));
ui.model.parentNode.hidden = setup.models.length === 1;
ui.model.onchange = followModel;
ui.instant.checked = calm.matches;
ui.settings.onsubmit = (event) => event.preventDefault();
root.addEventListener("pointerdown", ({ target }) => (ui.menu.open &&= ui.menu.contains(target)));
ui.menu.onkeydown = ({ key }) => (ui.menu.open &&= key !== "Escape");
