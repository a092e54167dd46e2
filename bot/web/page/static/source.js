// The pane that shows one text, as Source, Original or Plain. Each text has a goal: the span that
// the pane is at. So the reader's place outlasts a change of view, of text or of size.

import { calm } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Pages } from "./original.js";
import { callOn, insist } from "./server.js";

const EDGE = 8; // pixels that are left free around a goal

export class SourceView {
  /** `onChange` is called when what it shows has changed. */
  constructor(pane, onChange) {
    Object.assign(this, { pane, onChange, source: null, style: "source", drawing: null });
    Object.assign(this, { marks: [], painted: [], isRough: false });
    // Pages grow with the pane, as when a phone is turned. Not every browser then keeps its place.
    let [width, share] = [0, 0];
    const note = () => ([width, share] = [pane.offsetWidth, pane.scrollTop / pane.scrollHeight]);
    pane.addEventListener("scroll", () => width === pane.offsetWidth && note());
    new ResizeObserver(() => {
      const isResized = width && pane.offsetWidth && width !== pane.offsetWidth;
      if (isResized && this.view === "original") pane.scrollTop = share * pane.scrollHeight;
      note();
    }).observe(pane);
  }

  /** The style in which the text can be shown. */
  get view() {
    return this.style === "original" && !this.source?.original ? "source" : this.style;
  }

  /** Marks and a goal that come before the drawing wait for it. */
  show(source = this.source, style = this.style) {
    this.keepingPlace(() => {
      Object.assign(this, { source, style });
      this.pane.dataset.view = this.view;
      const drawing = source && this.drawingOf(source);
      this.pane.setAttribute("aria-busy", Boolean(source && !drawing));
      if (drawing === this.drawing) return;
      this.drawing = drawing;
      this.pane.replaceChildren(...(drawing?.parts ?? []));
      this.pane.scrollTo(0, 0);
      this.paint(this.marks);
    });
    if (source) this.layOut(source);
    this.onChange();
  }

  /** A text that has no layout, or whose layout failed so far, is drawn line by line. */
  drawingOf(source) {
    const { drawings, text, blocks } = source;
    if (this.view === "original") return (drawings.original ??= new Pages(source, this.pane, () => this.takePage()));
    if (this.view === "source" && blocks) return (drawings.source ??= new Drawing(text, blocks));
    if (this.view === "source" && source.keys.length && !source.layoutFailed) return null;
    return (drawings.plain ??= Drawing.plain(text));
  }

  /** Every view needs the blocks, for the outline. */
  async layOut(source) {
    if (source.isLayingOut) return;
    source.isLayingOut = true;
    const isWanted = () => source === this.source && source.keys.length && !source.blocks;
    const attempt = async () => {
      source.takeBlocks(JSON.parse(await callOn("draw", source)));
      if (source === this.source) this.show();
    };
    await insist(isWanted, attempt, () => {
      source.layoutFailed = true;
      if (source === this.source) this.show();
    });
    source.isLayingOut = false;
  }

  /** Until its page came, the goal was only roughly known. */
  takePage() {
    this.paint(this.marks);
    const start = this.source?.goal?.start;
    if (this.isRough && this.isAt({ start, end: start })) this.scroll(false);
    else this.isRough = false; // the reader has moved on
    this.onChange();
  }

  /** Each mark is a place, with the name of its highlight. */
  paint(marks) {
    this.marks = marks;
    for (const undo of this.painted.splice(0)) undo();
    for (const { name, source, start, end } of marks) {
      if (source !== this.source || !this.drawing) continue;
      this.painted.push(this.drawing.light(name, source.index(start), source.index(end)));
    }
  }

  /** The part of the screen that shows the text. */
  get sight() {
    const { left, top } = this.pane.getBoundingClientRect();
    return { left, top, right: left + this.pane.clientWidth, bottom: top + this.pane.clientHeight };
  }

  boxOf(span) {
    return span && this.pane.clientHeight ? this.drawing?.box(span.start, span.end) : null;
  }

  isAt(goal) {
    const [box, { top, bottom }] = [this.boxOf(goal), this.sight];
    return Boolean(box) && box.bottom > top + (box.covered ?? 0) && box.top < bottom;
  }

  /** Make a change that loses the scroll position, and come back to the same words. */
  keepingPlace(change) {
    const { source, drawing, pane, sight } = this;
    if (drawing && pane.clientHeight) {
      if (!this.isAt(source.goal)) source.goal = pane.scrollTop ? drawing.first(sight) : null;
      const box = this.boxOf(source.goal);
      if (box && !box.isRough) source.goal.below = box.top - sight.top;
    }
    const { clientHeight, scrollHeight } = pane;
    change();
    const isResized = clientHeight !== pane.clientHeight || scrollHeight !== pane.scrollHeight;
    if (isResized || drawing !== this.drawing) this.scroll(false);
  }

  /**
   * A goal is a span as JavaScript counts. It is brought into sight, or to `below` pixels under the
   * pane's top. Where it does not fit, its `focus` is.
   */
  goTo(goal) {
    this.source.goal = goal;
    this.scroll(!calm.matches);
  }

  scroll(smoothly) {
    const { pane } = this;
    cancelAnimationFrame(this.frame);
    const way = this.way();
    if (!way) return;
    const isNear = smoothly && Math.abs(way.top) < pane.clientHeight;
    if (way.top || way.left) pane.scrollBy({ ...way, behavior: isNear ? "smooth" : "auto" });
    // Parts that come into sight take their true height, which moves the goal.
    const settle = (frames) => {
      pane.scrollBy(this.way() ?? {});
      if (frames) this.frame = requestAnimationFrame(() => settle(frames - 1));
    };
    if (!isNear && way.top) settle(3);
  }

  /** How far to scroll to the goal. */
  way() {
    const { sight, source } = this;
    const whole = this.boxOf(source?.goal);
    this.isRough = Boolean(whole?.isRough);
    if (!whole) return null;
    const [{ below }, focus] = [source.goal, this.boxOf(source.goal.focus) ?? whole];
    const top = sight.top + (whole.covered ?? 0);
    const left = shift([whole.left, whole.right], [focus.left, focus.right], [sight.left, sight.right]);
    if (below !== undefined) {
      const room = Math.max(sight.bottom - sight.top - (whole.bottom - whole.top) - EDGE, 0);
      return { left, top: whole.top - Math.max(top, sight.top + Math.min(below, room)) };
    }
    if (this.isRough && this.isAt(source.goal)) return null;
    return { left, top: shift([whole.top, whole.bottom], [focus.top, focus.bottom], [top, sight.bottom]) };
  }

  /** The start of the word under the pointer, among those that `reply` read or quoted. */
  wordAt(reply, { target, clientX: x, clientY: y }) {
    if (!target.extent) return null;
    const under = (box) => box.left <= x && x <= box.right && box.top - 2 <= y && y <= box.bottom + 2;
    for (const offset of reply.ends.keys()) {
      const { source, start, end } = reply.locate(offset);
      const index = source.index(start);
      if (source !== this.source || index < target.extent[0] || index >= target.extent[1]) continue;
      if (this.drawing.boxesIn(target, index, source.index(end)).some(under)) return offset;
    }
    return null;
  }
}

/** Along one axis: how far to scroll so that the whole is in sight, or its focus if that is too much. */
function shift(whole, focus, [low, high]) {
  const room = high - low;
  const [start, end] = whole[1] - whole[0] <= room - 2 * EDGE ? whole : focus;
  if (start >= low && end <= high) return 0;
  return start - low - Math.max(Math.min(room / 3, (room - (end - start)) / 2), EDGE);
}
