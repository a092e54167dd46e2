// Sending a message, pacing its reply, and the controls.

const PACE = 45; // milliseconds a token
const NOTES = { length: "Cut at the length limit.", stopped: "Stopped." };
const state = { source: null, turns: [], file: null, run: null, length: "medium", style: "prose" };

const model = () => setup.models[ui.model.selectedIndex];
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

async function call(name, data) {
  const answer = await server[name](data).catch(() => null);
  if (!answer) throw new Error("The server did not answer. Is it still running?");
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** The server's events for one message. They are fetched as fast as they are made. */
async function* exchange(ask, file, run) {
  const form = { binary: true, data: { file, ask: JSON.stringify(ask) } };
  const { job } = await call("start", file ? form : ask);
  run.cancel = () => server.stop(job);
  if (run.stopped) run.cancel();
  const batches = [call("more", job)];
  const prefetch = ({ events }) => {
    if (events.length && !["end", "resend"].includes(events.at(-1).type) && !run.stopped) {
      batches.push(call("more", job));
      batches.at(-1).then(prefetch, () => {});
    }
  };
  batches[0].then(prefetch, () => {});
  for (const batch of batches) {
    for (const event of (await batch).events) {
      if (event.type !== "resend") yield event;
      else yield* exchange({ ...ask, key: null, text: state.source.text }, file, run);
    }
  }
}

function request(message, more) {
  const numbers = [...new FormData(ui.settings)].filter(([, value]) => value !== "");
  const recent = state.turns.filter((turn) => turn.source === state.source).slice(-40);
  return {
    message: message.toWellFormed(),
    model: model().name,
    key: state.source?.key,
    history: recent.map(({ said, reply }) => ({ message: said, reply: reply.text })),
    length: state.length,
    style: state.style,
    ...more,
    ...Object.fromEntries(numbers.map(([name, value]) => [name, Number(value)])),
  };
}

/** `label` stands in the chat for a button's request, which has no message. */
async function send({ message = "", file = null, label = "", more = {} }) {
  stop();
  const run = (state.run = { stopped: false, cancel() {} });
  const typed = [file?.name, label || message].filter(Boolean).join("\n");
  const bubble = append(make("div", "said", typed.slice(0, 1000)));
  const reply = new Reply(state.source);
  const turn = { typed, reply, bubble, said: message, source: state.source };
  const ask = request(message, more);
  appendReply(reply);
  setBusy(true);

  run.finish = (reason) => {
    run.stopped = true;
    state.turns.push(turn);
    setBusy(false);
    keepingUp(() => finishReply(reply, NOTES[reason] ?? "", () => retry(turn, label)));
    showReply(reply);
  };
  try {
    if (file?.size > setup.maxFileBytes) {
      throw new Error(`${file.name} is over the limit of ${setup.maxFileBytes / 1e6} MB. Split it.`);
    }
    if (message.length > setup.maxCharacters) {
      throw new Error(`The text is over the limit of ${setup.maxCharacters.toLocaleString("en")} characters.`);
    }
    for await (const event of exchange(ask, file, run)) {
      if (run.stopped) return;
      if (event.type === "start") begin(turn, event, file);
      if (event.type === "token") {
        if (event.talk && !reply.words.length) reply.source = new Source(turn.said, "Your message");
        keepingUp(() => {
          const word = appendToken(reply, event);
          if (!ui.instant.checked || reply.tokens.length === 1) showWord(reply, word);
        });
        if (!ui.instant.checked && !document.hidden) await sleep(PACE);
      }
      if (event.type === "end") {
        Object.assign(reply, { evidence: event.evidence, kind: event.kind });
        run.finish(event.reason);
        if (turn.opens) suggest(state.source);
      }
    }
    if (!run.stopped) throw new Error("The reply broke off. Please try again.");
  } catch (error) {
    if (run.stopped) return;
    run.stopped = true;
    setBusy(false);
    reply.node.remove();
    append(make("div", "error", error.message)).role = "alert";
    ui.message.value ||= message;
  }
}

function begin(turn, { said, key, text }, file) {
  if (text !== null) {
    state.source = new Source(text, file?.name ?? "Pasted text");
    ui.questions.replaceChildren();
    const opening = text.trim().slice(0, 200).replace(/\s+/g, " ");
    turn.bubble.textContent = said || file?.name || `${[...opening].slice(0, 90).join("")}…`;
    turn.bubble.append(make("small", "", said && file ? file.name : state.source.size));
  }
  if (state.source) state.source.key = key;
  Object.assign(turn, { said, source: state.source, opens: text !== null });
  turn.reply.source = state.source;
  showReply(turn.reply);
}

function stop() {
  if (!state.run || state.run.stopped) return;
  state.run.cancel();
  state.run.finish("stopped");
}

/** Ask again. Greedy decoding would only repeat a finished reply, so that is sampled. */
function retry(turn, label) {
  state.turns.pop();
  turn.bubble.remove();
  turn.reply.node.remove();
  const sample = turn.reply.kind && !(Number(ui.settings.beams.value) > 1);
  const more = sample ? { temperature: 0.8, top_p: 0.9 } : {};
  send({ message: turn.said, label: label || (turn.said ? "" : "Summarize it again"), more });
}

async function suggest(source) {
  const answer = await call("suggest", { key: source.key, model: model().name }).catch(() => null);
  if (source !== state.source || !answer) return;
  const chips = answer.questions.map((message) => {
    const chip = make("button", "", message);
    chip.onclick = () => {
      chip.remove();
      ui.message.focus({ preventScroll: true });
      send({ message });
    };
    return chip;
  });
  keepingUp(() => ui.questions.replaceChildren(...chips));
}

function setBusy(busy) {
  const focused = [ui.stop, ui.send].includes(document.activeElement);
  ui.stop.hidden = !busy;
  ui.send.hidden = busy;
  if (focused) (busy ? ui.stop : ui.send).focus();
}

function attach(file) {
  state.file = file ?? null;
  ui.attached.hidden = !file;
  ui.attached.textContent = file?.name ?? "";
  ui.file.value = "";
}

/** A file goes at once, unless a message is being typed to go with it. */
function takeFiles(files) {
  if (files.length > 1) return append(make("div", "error", "I read one file at a time. Please choose one."));
  if (!files.length) return;
  if (ui.message.value.trim()) attach(files[0]);
  else send({ file: files[0] });
  ui.file.value = "";
  ui.message.focus();
}

function clear() {
  stop();
  for (const key of new Set(state.turns.map((turn) => turn.source?.key))) if (key) server.forget(key);
  Object.assign(state, { source: null, turns: [] });
  ui.log.replaceChildren(ui.welcome);
  ui.questions.replaceChildren();
  ui.welcome.hidden = false;
  ui.clear.disabled = ui.saveMarkdown.disabled = true;
  attach(null);
  showReply(null);
  ui.message.focus();
}

/** Offer only what the chosen checkpoint can do. */
function followModel() {
  const { attends, tasks, tuned } = model();
  const reads = tuned.length ? tuned.some((task) => task !== "chat") : true;
  const styles = { prose: "summary", points: "highlights", headline: "headline" };
  for (const button of ui.style.children) button.hidden = !tasks.includes(styles[button.value]);
  if (!tasks.includes(styles[state.style])) press(ui.style, ui.style.firstElementChild);
  ui.blind.hidden = attends;
  ui.shape.hidden = ui.examples.hidden = tuned.length > 0;
  ui.attach.hidden = !reads;
  ui.message.placeholder = !reads ? "Write a message" : tuned.length ? "Paste a text or drop a file" : "Paste a text, drop a file or ask a question";
  ui.pitch.textContent = reads
    ? "Give me a text. I sum it up, answer your questions and show which words I used."
    : "Say something. I reply, and show which of your words I used.";
}

function press(group, pressed) {
  for (const button of group.children) button.ariaPressed = button === pressed;
  state[group.dataset.id] = pressed.value;
}

function onPress(group, action) {
  for (const button of group.children) {
    button.ariaPressed ??= false;
    button.onclick = () => {
      press(group, button);
      action();
    };
  }
}

function reshape() {
  const label = { prose: "summary", points: "list of key points" }[state.style];
  if (state.source) send({ label: label ? `A ${state.length} ${label}` : "A headline" });
}

root.style.height = setup.height;
ui.model.append(...setup.models.map(({ name }) => new Option(name)));
ui.model.hidden = setup.models.length === 1;
ui.model.onchange = followModel;
ui.instant.checked = calm.matches;
for (const { title, text } of setup.examples) {
  ui.examples.append(Object.assign(make("button", "", title), { onclick: () => send({ message: text }) }));
}
onPress(ui.length, reshape);
onPress(ui.style, reshape);
onPress(ui.view, () => {
  ui.source.hidden = state.view !== "source";
  ui.matrixPane.hidden = state.view !== "matrix";
  showReply(shown);
});

ui.form.onsubmit = (event) => {
  event.preventDefault();
  const [message, file] = [ui.message.value, state.file];
  if (!message.trim() && !file) return;
  ui.message.value = "";
  attach(null);
  send({ message, file });
};
ui.message.onkeydown = (event) => {
  if (event.key === "Escape") stop();
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  ui.form.requestSubmit();
};
ui.message.onpaste = ({ clipboardData }) => {
  if (!clipboardData.getData("text")) takeFiles(clipboardData.files);
};
root.ondragover = root.ondragleave = root.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  root.classList.toggle("dropping", event.type === "dragover");
  if (event.type === "drop") takeFiles(event.dataTransfer.files);
};
ui.settings.onsubmit = (event) => event.preventDefault();
ui.attach.onclick = () => ui.file.click();
ui.attached.onclick = () => attach(null);
ui.file.onchange = () => takeFiles([...ui.file.files]);
ui.zoom.oninput = ui.allWords.onchange = () => matrixView.show(shown);
ui.stop.onclick = stop;
ui.clear.onclick = clear;
ui.savePng.onclick = savePng;
ui.saveJson.onclick = () => saveJson(shown);
ui.saveMarkdown.onclick = () => saveMarkdown(state.turns);
followModel();
