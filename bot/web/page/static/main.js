// The controls, and the start.

import { currentDraft, emptyComposer } from "./composer.js";
import { calm, confirmed, make, root, ui } from "./dom.js";
import { keep, resume } from "./keep.js";
import { countTurns, report } from "./log.js";
import { shown, showReply, showText } from "./map.js";
import { model, setup, state } from "./model.js";
import { restore } from "./restore.js";
import { saveJson, saveMarkdown, savePng } from "./save.js";
import { forgetOnServer } from "./server.js";
import { send, stop } from "./turns.js";

async function clear() {
  if (!(await confirmed("Clear this chat and its texts? That cannot be undone.", "Clear"))) return;
  for (const run of state.runs) run.control.abort();
  forgetOnServer(state.texts);
  Object.assign(state, { texts: [], turns: [] });
  for (const list of [ui.turns, ui.texts, ui.questions]) list.replaceChildren();
  emptyComposer();
  showReply(null);
  showText(null);
  countTurns();
  report();
  keep();
  ui.message.focus();
}

/** Offer only what the chosen checkpoint can do. */
function followModel() {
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

function reshape() {
  const label = { prose: "summary", points: "list of key points" }[ui.style.value];
  if (state.texts.length) send({ label: label ? `A ${ui.length.value} ${label}` : "A headline" });
}

/** A frame that takes its height from the page, as a Space's does, has none to give it. */
function followFrame() {
  root.classList.toggle("framed", "parentIFrame" in window);
}

root.style.height = setup.height;
ui.model.append(...setup.models.map(({ name }) => new Option(name)));
ui.model.parentNode.hidden = setup.models.length === 1;
ui.instant.checked = calm.matches;
for (const { title, text } of setup.examples) {
  ui.examples.append(make("button", "", title, { onclick: () => send({ message: text, pasted: text }) }));
}

// The second click of a double click would land on whatever the first one brought there.
root.addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
root.addEventListener("pointerdown", ({ target }) => (ui.menu.open &&= ui.menu.contains(target)));
ui.menu.onkeydown = ({ key }) => (ui.menu.open &&= key !== "Escape");
ui.settings.onsubmit = (event) => event.preventDefault();
ui.model.onchange = followModel;
ui.length.onchange = ui.style.onchange = reshape;
ui.form.onsubmit = (event) => {
  event.preventDefault();
  const draft = currentDraft();
  if (!draft.message && !draft.files.length) return;
  emptyComposer();
  send(draft);
};
ui.message.addEventListener("keydown", ({ key }) => key === "Escape" && stop());
ui.stop.onclick = stop;
ui.clear.onclick = clear;
ui.savePng.onclick = savePng;
ui.saveJson.onclick = () => saveJson(shown);
ui.saveMarkdown.onclick = () => saveMarkdown(state.turns);
addEventListener("gradio:iframe-resizer-ready", followFrame);
addEventListener("pagehide", stop);

followFrame();
resume(restore);
followModel();
