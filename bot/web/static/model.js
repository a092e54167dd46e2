// The data behind the page. These scripts share one scope, in which Gradio provides `element`,
// `props` and `server`, and page.py provides `setup`.

const ui = Object.fromEntries(
  [...element.querySelectorAll("[data-id]")].map((node) => [node.dataset.id, node]),
);
const root = element.querySelector(".gist");

function make(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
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

/** A text that replies point into. Its offsets count characters, as Python's do. */
class Source {
  constructor(text, name) {
    Object.assign(this, { text, name, key: null });
    // JavaScript counts an emoji as two.
    const wide = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)];
    this.wide = wide.map((match, before) => match.index - before);
    const words = text.match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+/gu);
    this.size = `${(words?.length ?? 0).toLocaleString("en")} words`;
  }

  index(offset) {
    return offset + lastAtMost(this.wide, offset - 1) + 1;
  }

  slice(start, end) {
    return this.text.slice(this.index(start), this.index(end));
  }
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/u;

/** One reply, with its pieces merged into words. */
class Reply {
  constructor(source) {
    this.source = source;
    this.text = "";
    this.tokens = [];
    this.words = [];
    this.read = new Map(); // the start of each source word that the model read -> its end
    this.evidence = null;
  }

  /** Returns the word that the token went into. */
  add(token) {
    for (const [start, end] of token.read ?? []) this.read.set(start, end);
    const text = token.text.trimStart();
    let word = this.words.at(-1);
    if (!word || text !== token.text || UNSPACED.test(word.text.slice(-1) + text[0])) {
      const space = token.text.slice(0, token.text.length - text.length);
      word = { space, text: "", pieces: 0, copied: 0, weights: new Map() };
      this.words.push(word);
    }
    // A word's figures are the mean of its pieces'. A closing comma or full stop does not count.
    if (!word.pieces || /[\p{L}\p{N}]/u.test(text)) {
      const share = 1 / ++word.pieces;
      for (const [start, weight] of word.weights) word.weights.set(start, weight * (1 - share));
      for (const [start, , weight] of token.weights) {
        word.weights.set(start, (word.weights.get(start) ?? 0) + weight * share);
      }
      word.copied += (token.copied - word.copied) * share;
    }
    word.text += text;
    this.text += token.text;
    this.tokens.push({ text: token.text, copied: token.copied, attention: token.weights });
    return word;
  }

  /** The most that any word of the reply gave to each source word. */
  overall() {
    const most = new Map();
    for (const { weights } of this.words) {
      for (const [start, weight] of weights) most.set(start, Math.max(weight, most.get(start) ?? 0));
    }
    return most;
  }

  label(start) {
    return this.source.slice(start, this.read.get(start)).replace(/\s+/g, " ");
  }
}

function strongest(weights) {
  return [...weights].sort((a, b) => b[1] - a[1]);
}

function percent(weight) {
  return `${(100 * weight).toFixed(weight < 0.1 ? 1 : 0)}%`;
}
