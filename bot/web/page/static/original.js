// A file's own pages, with marks over the printed words. It offers what a Drawing does. The server
// draws a page when that comes near the pane, and says where its words stand.

import { lastAtMost, make, pause } from "./dom.js";
import { call, insist } from "./server.js";

const KEPT = 12; // pictures
const DWELL = 60; // milliseconds, so that pages which fly past are not asked for
const STEP = 200; // pixels; a picture's width is rounded up to this

export class Pages {
  /** `onChange` is called when a page has come, and when the server no longer has the file. */
  constructor(source, pane, onChange) {
    Object.assign(this, { source, pane, onChange, near: new Set(), pictured: new Set() });
    Object.assign(this, { gone: false, queue: Promise.resolve() });
    const watcher = new IntersectionObserver((entries) => this.follow(entries), { root: pane, rootMargin: "60% 0px" });
    this.parts = source.original.sizes.map(([width, height], at) => {
      const extent = [source.pages[at] ?? Infinity, source.pages[at + 1] ?? Infinity];
      const page = make("div", "page", "", { number: at + 1, extent, words: null, pixels: 0 });
      page.style.aspectRatio = width / height;
      page.dataset.label = `Page ${at + 1}`;
      watcher.observe(page);
      return page;
    });
    new ResizeObserver(() => this.follow([])).observe(this.parts[0]);
  }

  follow(entries) {
    for (const { target, isIntersecting } of entries) this.near[isIntersecting ? "add" : "delete"](target);
    const middle = (node) => node.getBoundingClientRect().top + node.offsetHeight / 2;
    const distance = (page) => Math.abs(middle(page) - middle(this.pane));
    for (const page of [...this.near].sort((a, b) => distance(a) - distance(b))) this.load(page);
  }

  isWanted(page) {
    return !this.gone && this.near.has(page) && page.pixels < page.offsetWidth * devicePixelRatio;
  }

  /** One page at a time, so that a reply never waits behind many. */
  async load(page) {
    if (page.loading) return;
    page.loading = true;
    await pause(DWELL);
    await insist(
      () => this.isWanted(page),
      () => (this.queue = this.queue.catch(() => {}).then(() => this.isWanted(page) && this.fetch(page))),
      (error) => (page.dataset.label = `Page ${page.number}: ${error.message}`),
    );
    page.loading = false;
  }

  async fetch(page) {
    const { source } = this;
    const width = STEP * Math.ceil((page.offsetWidth * devicePixelRatio) / STEP);
    const { gone, picture, words } = await call("picture", { key: source.original.key, number: page.number, width });
    if (gone) {
      this.gone = true;
      return this.onChange();
    }
    const image = make("img", "", "", { src: picture, alt: `Page ${page.number}` });
    await image.decode();
    page.querySelector("img")?.remove();
    page.prepend(image);
    page.pixels = width;
    page.words = words.map(([start, end, left, top, right, bottom]) => {
      return { start: source.index(start), end: source.index(end), left, top, right, bottom };
    });
    page.isSideways = lines(page.words, true).length < lines(page.words, false).length;
    this.pictured.add(page);
    for (const old of this.pictured) {
      if (this.pictured.size <= KEPT || this.near.has(old)) continue;
      old.querySelector("img").remove();
      old.pixels = 0;
      this.pictured.delete(old);
    }
    this.onChange();
  }

  pageAt(offset) {
    return this.parts[lastAtMost(this.parts, offset, (page) => page.extent[0])];
  }

  light(name, start, end) {
    const pages = this.parts.slice(this.pageAt(start).number - 1, this.pageAt(end - 1).number);
    const marks = pages.flatMap((page) =>
      lines(wordsIn(page, start, end), page.isSideways).map(({ left, top, right, bottom }) => {
        const mark = make("div", `mark gist-${name}${page.isSideways ? " sideways" : ""}`);
        mark.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
        return page.appendChild(mark);
      }),
    );
    return () => marks.forEach((mark) => mark.remove());
  }

  /** An empty span stands for its page. So does any other, roughly, until its page has come. */
  box(start, end) {
    const page = this.pageAt(start);
    const inside = wordsIn(page, start, end);
    const words = inside.length || start === end ? inside : wordsIn(page, start, Infinity).slice(0, 1);
    if (words.length) return onScreen(page, words.reduce(union));
    return { ...page.getBoundingClientRect().toJSON(), isRough: !page.words };
  }

  boxesIn(page, start, end) {
    return wordsIn(page, start, end).map((word) => onScreen(page, word));
  }

  first(sight) {
    const pages = this.parts.slice(lastAtMost(this.parts, sight.top + 20, (each) => each.getBoundingClientRect().bottom) + 1);
    const isSeen = ({ top, bottom, right }) => top >= sight.top && bottom <= sight.bottom && right > sight.left;
    const [word] = pages.slice(0, 2).flatMap((page) => page.words?.filter((each) => isSeen(onScreen(page, each))) ?? []);
    return word ? { start: word.start, end: word.end } : pages[0] && { start: pages[0].extent[0], end: pages[0].extent[0] };
  }
}

function wordsIn(page, start, end) {
  return page.words?.filter((word) => word.start < end && start < word.end) ?? [];
}

/** One box for the words that follow each other on a printed line. */
function lines(words, sideways) {
  const [low, high] = sideways ? ["left", "right"] : ["top", "bottom"];
  const boxes = [];
  for (const word of words) {
    const [last, middle] = [boxes.at(-1), (word[low] + word[high]) / 2];
    if (last && last[low] < middle && middle < last[high]) boxes.push(union(boxes.pop(), word));
    else boxes.push(word);
  }
  return boxes;
}

function union(one, other) {
  const [left, top] = ["left", "top"].map((side) => Math.min(one[side], other[side]));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(one[side], other[side]));
  return { left, top, right, bottom };
}

/** A box whose edges are shares of its page. */
function onScreen(page, { left, top, right, bottom }) {
  const { x, y, width, height } = page.getBoundingClientRect();
  return { left: x + left * width, top: y + top * height, right: x + right * width, bottom: y + bottom * height };
}
