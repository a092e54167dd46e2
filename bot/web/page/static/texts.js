// The list of texts: which there are, and which are asked first.

import { confirmed, make, shorten, ui } from "./dom.js";
import { keep } from "./keep.js";
import { showReply } from "./map.js";
import { state } from "./model.js";
import { forgetOnServer } from "./server.js";
import { openSource, showText, sourceView } from "./views.js";

/** A pasted text is named by its first line. If another starts alike: by a line of its own, or a number. */
function labelFor(text) {
  const openings = (each) => {
    const lines = each.trimStart().slice(0, 2000).split("\n").map((line) => line.replace(/^#+ |\s+/g, " ").trim());
    return lines.filter(Boolean).map((line) => shorten(line, 28));
  };
  const [own, labels] = [openings(text), state.texts.map((each) => each.label)];
  const alike = state.texts.filter((each) => !each.name).map((each) => openings(each.text)).filter(([first]) => first === own[0]);
  let label = own.find((line) => ![labels, ...alike].some((taken) => taken.includes(line)));
  for (let number = 2; !label || labels.includes(label); number++) label = `${own[0]} (${number})`;
  return label;
}

export function addText(source) {
  source.label ??= labelFor(source.text);
  const check = make("input", "", "", { type: "checkbox", title: "Ask this text first" });
  check.setAttribute("aria-label", `Ask ${source.label} first`);
  check.onchange = () => choose(state.texts.filter((each) => each.chip.firstChild.checked));
  const name = make("button", "name", "", { dir: "auto", title: `${source.label} · ${source.size}` });
  // A long name loses its middle, since its number and its kind stand at the end.
  const cut = source.label.search(/( \(\d+\))?(\.\w{1,5})?$/);
  name.append(make("span", "", source.label.slice(0, cut)), source.label.slice(cut));
  name.setAttribute("aria-label", source.label);
  name.onclick = () => {
    showText(source);
    openSource();
  };
  const remove = make("button", "quiet", "×");
  remove.setAttribute("aria-label", `Remove ${source.label}`);
  remove.onclick = async () => {
    if (!(await confirmed(`Remove ${source.label} from this chat?`, "Remove"))) return;
    removeText(source);
    ui.message.focus();
  };
  source.chip = ui.texts.appendChild(make("li"));
  source.chip.append(check, name, remove);
  state.texts.push(source);
}

/** With none chosen, the newest is. */
export function choose(sources) {
  const chosen = sources.length ? sources : state.texts.slice(-1);
  for (const source of state.texts) source.asked = source.chip.firstChild.checked = chosen.includes(source);
  ui.questions.replaceChildren();
}

function removeText(source) {
  state.texts = state.texts.filter((each) => each !== source);
  source.chip.remove();
  forgetOnServer([source]);
  source.drop();
  choose(state.texts.filter((each) => each.asked));
  showReply(null);
  if (sourceView.source === source) showText(state.texts.at(-1) ?? null);
  keep();
}
