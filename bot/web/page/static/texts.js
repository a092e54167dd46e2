// The list of texts: which there are, and which are asked first.

import { confirmed, make, ui } from "./dom.js";
import { keep } from "./keep.js";
import { openSource, showReply, showText, sourceView } from "./map.js";
import { state } from "./model.js";
import { forgetOnServer } from "./server.js";

export function addText(source) {
  const check = make("input", "", "", { type: "checkbox", title: "Ask this text first" });
  check.setAttribute("aria-label", `Ask ${source.label} first`);
  check.onchange = () => choose(state.texts.filter((each) => each.chip.firstChild.checked));
  const name = make("button", "name", source.label, { dir: "auto", title: `${source.label} · ${source.size}` });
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

/** The replies that drew on it keep their words. */
function removeText(source) {
  state.texts = state.texts.filter((each) => each !== source);
  source.chip.remove();
  forgetOnServer([source]);
  source.removed = true;
  source.hold("");
  choose(state.texts.filter((each) => each.asked));
  showReply(null);
  if (sourceView.source === source) showText(state.texts.at(-1) ?? null);
  keep();
}
