// The conversation on the screen, and the link between a reply's words and the map.

const sourceView = new SourceView(ui.source);
const matrixView = new MatrixView(ui.matrix, (word, start) => {
  const weight = word && percent(word.weights.get(start) ?? 0);
  ui.readout.value = word ? `${word.text} ← ${shown.label(start)}: ${weight}` : "";
});
let shown = null; // the reply that the map is about
let marked = []; // the reply words that are lit

function unmark() {
  for (const span of marked.splice(0)) span.classList.remove("pointed", "drew");
  ui.readout.value = "";
}

/** Make the map show one reply as a whole. */
function showReply(reply) {
  unmark();
  if (reply !== shown) {
    shown?.node.classList.remove("shown");
    reply?.node.classList.add("shown");
    shown = reply;
  }
  const source = reply?.source ?? null;
  sourceView.show(source);
  sourceView.paint(reply, reply?.overall() ?? new Map());
  matrixView.show(reply);
  ui.about.textContent = source ? `${source.name} · ${source.size}` : "";
  ui.savePng.disabled = ui.saveJson.disabled = !reply?.read.size;
}

/** Light the source words of one reply word. */
function showWord(reply, word) {
  if (reply !== shown || reply.source !== sourceView.source) showReply(reply);
  unmark();
  sourceView.paint(reply, word.weights);
  sourceView.follow(reply, word.weights);
  matrixView.show(reply);
  matrixView.follow(word);
}

function pointAtWord(reply, word) {
  showWord(reply, word);
  word.span.classList.add("pointed");
  marked.push(word.span);
  const top = strongest(word.weights).slice(0, 3);
  const named = top.map(([start, weight]) => `${reply.label(start)} ${percent(weight)}`);
  ui.readout.value = top.length ? `${word.text} ← ${named.join(", ")}` : "";
}

/** Light the reply words that drew on the source word under the pointer. */
function pointAtSource(event) {
  if (!shown || shown.streaming) return;
  const start = sourceView.wordAt(shown, event);
  unmark();
  sourceView.paint(shown, shown.overall(), start);
  if (start === null) return;
  const drew = shown.words.filter((word) => word.weights.get(start) >= LEVELS[0]);
  for (const { span, weights } of drew) {
    span.style.setProperty("--weight", Math.sqrt(weights.get(start)));
    span.classList.add("drew");
    marked.push(span);
  }
  const named = drew.map((word) => `${word.text} ${percent(word.weights.get(start))}`);
  ui.readout.value = `${shown.label(start)} → ${named.join(", ") || "not used"}`;
}

function append(node) {
  ui.welcome.hidden = true;
  ui.clear.disabled = ui.saveMarkdown.disabled = false;
  node.dir = "auto";
  ui.log.append(node);
  ui.log.scrollTop = ui.log.scrollHeight;
  return node;
}

/** Run a change, and stay at the end of the log unless the reader has scrolled away. */
function keepingUp(change) {
  const { log } = ui;
  const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
  change();
  if (atEnd) log.scrollTop = log.scrollHeight;
}

function appendReply(reply) {
  const words = Object.assign(make("div", "words"), { dir: "auto", tabIndex: 0 });
  words.setAttribute("aria-description", "Use the arrow keys to see each word's source.");
  reply.node = make("div", "reply");
  reply.node.append(words, make("progress"));
  reply.node.ariaBusy = reply.streaming = true;
  append(reply.node).dir = "ltr";

  let at = -1;
  const point = (index) => {
    at = Math.max(0, Math.min(index, reply.words.length - 1));
    if (reply.words[at]) pointAtWord(reply, reply.words[at]);
  };
  const rest = () => reply === shown && showReply(reply);
  const pointAt = ({ target }) => target.index !== undefined && point(target.index);
  words.addEventListener("pointerover", pointAt);
  words.addEventListener("click", pointAt);
  words.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && rest());
  words.addEventListener("blur", rest);
  words.addEventListener("keydown", (event) => {
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: Infinity }[event.key];
    if (event.key === "Escape") rest();
    if (to === undefined) return;
    event.preventDefault();
    point(to);
  });
}

function appendToken(reply, token) {
  const word = reply.add(token);
  const [words, progress] = reply.node.children;
  if (!word.span) {
    word.span = Object.assign(make("span"), { index: reply.words.length - 1 });
    words.append(word.space, word.span);
  }
  word.span.textContent = word.text;
  word.span.className = !word.weights.size ? "" : word.copied >= 0.5 ? "copied" : "made";
  if (token.progress) progress.value = token.progress;
  return word;
}

function finishReply(reply, note, retry) {
  reply.node.ariaBusy = reply.streaming = false;
  reply.node.querySelector("progress").remove();
  const evidence = reply.evidence && reply.source.slice(...reply.evidence).replace(/\s+/g, " ");
  if (evidence && !reply.text.includes("\n") && evidence !== reply.text) {
    reply.node.append(Object.assign(make("p", "evidence", evidence), { dir: "auto" }));
  }
  const [actions, copy] = [make("div", "actions"), make("button", "quiet", "Copy")];
  copy.onclick = async () => {
    await copyText(reply.text);
    copy.textContent = "Copied";
    setTimeout(() => (copy.textContent = "Copy"), 1500);
  };
  actions.append(copy, Object.assign(make("button", "quiet retry", "Retry"), { onclick: retry }), note);
  reply.node.append(actions);
}

ui.source.addEventListener("pointermove", pointAtSource);
ui.source.addEventListener("pointerdown", pointAtSource);
ui.source.addEventListener("pointerleave", (event) => {
  if (event.pointerType === "mouse" && shown && !shown.streaming) showReply(shown);
});
