// The data behind the page.

import { lastAtMost, ui } from "./dom.js";
import { host } from "./host.js";

export const setup = host.setup;

export const state = {
  texts: [], // the Sources that can be asked
  turns: [], // each has what the user said and brought, the texts that it went to, and a Reply
  runs: [], // the turns that wait for their replies; the first is under way
};

export const model = () => setup.models[ui.model.selectedIndex];

// For a text's size. Marks that stand alone, as Markdown's do, are not words.
const COUNTED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[\p{L}\p{N}][^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]*/gu;

/** A text that replies point into. Its offsets count characters, as Python's do. */
export class Source {
  constructor(text, name) {
    Object.assign(this, { name, label: name, keys: [], asked: false, removed: false });
    // For Original: the server's key and the pages' sizes, and the file while this tab has it.
    Object.assign(this, { original: null, file: null });
    this.hold(text);
    const words = text.match(COUNTED)?.length ?? 0;
    this.size = `${words.toLocaleString("en")} ${words === 1 ? "word" : "words"}`;
  }

  hold(text) {
    Object.assign(this, { text, drawings: {}, blocks: null, headers: [], goal: null });
    this.pages = [0, ...Array.from(text.matchAll(/\f/g), (match) => match.index + 1)];
    // JavaScript counts an emoji as two.
    const wide = [...text.matchAll(/[\u{10000}-\u{10ffff}]/gu)];
    this.wide = wide.map((match, before) => match.index - before);
  }

  /** Let go of the text and its file. The replies that drew on it keep their words. */
  drop() {
    this.reopening?.abort();
    Object.assign(this, { removed: true, original: null, file: null });
    this.hold("");
  }

  /** From layout.py. Their spans are made to count as JavaScript does. */
  takeBlocks(blocks) {
    const counted = (part) => (Array.isArray(part) ? part.map((at) => this.index(at)) : part);
    for (const block of blocks) block.cells = block.cells.map((parts) => parts.map(counted));
    this.blocks = blocks;
    this.headers = blocks.filter((block) => block.head).map(extentOf);
  }

  isInHeader(index) {
    return this.headers.some(({ start, end }) => start <= index && index < end);
  }

  /** Its sections and its pages, each with the goal that the pane goes to. */
  outline() {
    const groups = { Sections: [] };
    for (const block of this.blocks) {
      const spelled = (part) => (Array.isArray(part) ? this.text.slice(...part) : part);
      const text = () => block.cells.map((parts) => parts.map(spelled).join("")).join(" ");
      if (block.kind === "page") {
        const start = this.pages[block.number - 1];
        (groups[`${block.word}s`] ??= []).push({ text: text(), depth: 0, start, end: start, below: 40 });
      } else if (block.kind === "title" || block.kind === "heading") {
        groups.Sections.push({ text: text(), depth: block.level, ...extentOf(block), below: 16 });
      }
    }
    return groups;
  }

  index(offset) {
    return offset + lastAtMost(this.wide, offset - 1) + 1;
  }

  slice(start, end) {
    return this.text.slice(this.index(start), this.index(end));
  }

  /** As the server takes it: by its key, or whole. */
  sent(whole) {
    return { key: this.keys.at(-1), name: this.name, model: model().name, text: whole ? this.text : null };
  }
}

function extentOf({ cells }) {
  const spans = cells.flat().filter(Array.isArray);
  return { start: spans[0]?.[0] ?? 0, end: spans.at(-1)?.[1] ?? 0 };
}

/** One reply. Its offsets point into all the texts that there were, joined. */
export class Reply {
  constructor() {
    this.sources = []; // each with its `start`
    this.text = "";
    this.tokens = [];
    this.words = [];
    this.read = new Set(); // the start of each source word that the model read
    this.ends = new Map(); // the start of each source word that was read or quoted -> its end
    Object.assign(this, { kind: null, notes: [], evidence: null, span: null, cells: [], citations: [], passages: [] });
    this.ending = null; // "stop", "length", "stopped" or "broken"
  }

  /** Returns the word that the token went into. */
  add(token) {
    for (const [start, end] of token.read ?? []) {
      this.read.add(start);
      this.ends.set(start, end);
    }
    const text = token.text.trimStart();
    if (!token.joins) {
      const space = token.text.slice(0, token.text.length - text.length);
      this.words.push({ space, text: "", pieces: 0, copied: 0, weights: new Map(), quotes: null, answers: false });
    }
    const word = this.words.at(-1);
    if (token.quotes) {
      word.quotes = [word.quotes?.[0] ?? token.quotes[0], token.quotes[1]];
      if (!this.read.has(token.quotes[0])) this.ends.set(...token.quotes);
    }
    word.answers ||= Boolean(token.answers);
    // A word's figures are the mean of its pieces'. A closing comma or full stop does not count.
    if (token.weights.length && (!word.pieces || /[\p{L}\p{N}]/u.test(text))) {
      const share = 1 / ++word.pieces;
      for (const [start, weight] of word.weights) word.weights.set(start, weight * (1 - share));
      for (const [start, , weight] of token.weights) {
        word.weights.set(start, (word.weights.get(start) ?? 0) + weight * share);
      }
      word.copied += (token.copied - word.copied) * share;
    }
    word.text += text;
    this.text += token.text;
    this.tokens.push(token);
    return word;
  }

  /** The text that holds a span, and the span in that text. */
  locate(start, end = this.ends.get(start)) {
    const { source, start: base } = this.sources[lastAtMost(this.sources, start, (each) => each.start)];
    return { source, start: start - base, end: end - base };
  }

  label(offset) {
    const { source, start, end } = this.locate(offset);
    return source.removed ? "(removed)" : source.slice(start, end).replace(/\s+/g, " ");
  }

  /** Such as "lease.pdf, page 2, Deposit". */
  placeOf({ start, end, place }) {
    return [this.locate(start, end).source.label, place].filter(Boolean).join(", ");
  }

  get passagesTitle() {
    return this.citations.length ? "Other close passages" : "The closest passages";
  }

  /** Whether it came to its end, and was not stopped or broken off. */
  get isWhole() {
    return this.ending === "stop" || this.ending === "length";
  }

  /** Whether the model wrote words of its own. */
  get isFree() {
    return this.words.some((word) => word.weights.size && !word.quotes);
  }

  /** All that the user must know besides its words. */
  get remarks() {
    const endings = {
      length: "Cut at the length limit.",
      stopped: "Stopped.",
      broken: "The reply broke off.",
    };
    return [...this.notes, endings[this.ending]].filter(Boolean);
  }
}

/** The most that any of these reply words gave to each source word. */
export function overall(words) {
  const most = new Map();
  for (const { weights } of words) {
    for (const [start, weight] of weights) most.set(start, Math.max(weight, most.get(start) ?? 0));
  }
  return most;
}

export function strongest(weights) {
  return [...weights].sort((a, b) => b[1] - a[1]);
}
