// The classic matrix: a row for each word that the model wrote, a column for each source word.
// Only the part in sight is drawn.

import { make, root, shorten, ui } from "./dom.js";
import { overall, strongest } from "./model.js";

const MARGIN = { left: 116, top: 96 }; // for the labels
const BAND = { rows: 50, most: 16 }; // a picture's bands, and how many stand under each other

/** The source words that got 3% of some row's attention. */
function columnsFor(rows) {
  const used = [...overall(rows)].filter(([, weight]) => weight >= 0.03);
  return used.map(([start]) => start).sort((a, b) => a - b);
}

function gridSize({ rows, columns }, cell) {
  return [MARGIN.left + columns.length * cell.width + 70, MARGIN.top + rows.length * cell.height + 12];
}

export class MatrixView {
  constructor(pane, onPoint) {
    this.pane = pane;
    this.canvas = pane.querySelector("canvas");
    this.show(null);
    pane.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(pane);
    // Gradio changes the theme by a class on one of the panel's ancestors.
    const theme = new MutationObserver(() => this.draw());
    for (let node = root; node; node = node.parentElement) theme.observe(node, { attributeFilter: ["class"] });
    const point = ({ offsetX, offsetY }) => {
      const row = Math.floor((offsetY - MARGIN.top + pane.scrollTop) / this.cell.height);
      const column = Math.floor((offsetX - MARGIN.left + pane.scrollLeft) / this.cell.width);
      const inside = offsetX > MARGIN.left && offsetY > MARGIN.top;
      const [word, start] = [this.grid.rows[row], this.grid.columns[column]];
      this.pointed = inside && word && start !== undefined ? { row, column } : null;
      onPoint(this.pointed && word, start);
      this.draw();
    };
    this.canvas.addEventListener("pointermove", point);
    this.canvas.addEventListener("pointerdown", point);
    this.canvas.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") point({ offsetX: 0, offsetY: 0 });
    });
  }

  get cell() {
    const width = Number(ui.zoom.value);
    return { width, height: Math.max(width, 16) };
  }

  show(reply) {
    if (ui.matrixPane.hidden) reply = null;
    const rows = reply?.words.filter((word) => word.weights.size) ?? [];
    const all = reply && ui.allWords.checked;
    const columns = all ? [...reply.read].sort((a, b) => a - b) : columnsFor(rows);
    Object.assign(this, { grid: { reply, rows, columns }, pointed: null });
    ui.noMatrix.hidden = !reply?.ending || rows.length > 0;
    ui.savePng.disabled = ui.saveJson.disabled = !rows.length;
    this.draw();
  }

  /** Scroll to a word's strongest cell. */
  follow(word) {
    const [top] = strongest(word.weights);
    if (ui.matrixPane.hidden || !top) return;
    const { pane, cell, grid } = this;
    const keep = (scroll, at, room) => Math.min(at, Math.max(scroll, at - room + 80));
    const [row, column] = [grid.rows.indexOf(word), grid.columns.indexOf(top[0])];
    pane.scrollTop = keep(pane.scrollTop, row * cell.height, pane.clientHeight - MARGIN.top);
    pane.scrollLeft = keep(pane.scrollLeft, column * cell.width, pane.clientWidth - MARGIN.left);
    this.pointed = { row, column };
    this.draw();
  }

  draw() {
    if (ui.matrixPane.hidden) return;
    const { pane, canvas } = this;
    const [width, height] = gridSize(this.grid, this.cell);
    Object.assign(canvas.parentNode.style, { width: `${width}px`, height: `${height}px` });
    const view = [pane.scrollLeft, pane.scrollTop, pane.clientWidth, pane.clientHeight];
    Object.assign(canvas.style, { width: `${view[2]}px`, height: `${view[3]}px` });
    drawGrid(penFor(canvas, view[2], view[3], devicePixelRatio), this.grid, this.cell, view, this.pointed);
  }

  /** The whole matrix. A large one is cut into bands, each with its own columns, and never shrunk. */
  picture() {
    const { reply, rows, columns } = this.grid;
    const whole = rows.length <= 2 * BAND.rows && columns.length <= 600;
    const bands = whole ? [this.grid] : [];
    for (let at = 0; !whole && at < rows.length; at += BAND.rows) {
      const some = rows.slice(at, at + BAND.rows);
      bands.push({ reply, rows: some, columns: columnsFor(some) });
    }
    const cell = whole ? { width: 22, height: 22 } : { width: 16, height: 16 };
    const sizes = bands.map((band) => gridSize(band, cell));
    const [width, height] = [0, 1].map((side) => Math.max(...sizes.map((size) => size[side])));
    const all = [width * Math.ceil(bands.length / BAND.most), height * Math.min(bands.length, BAND.most)];
    const canvas = make("canvas");
    const pen = penFor(canvas, ...all, all[0] * all[1] < 2e6 ? 2 : 1);
    for (const [number, band] of bands.entries()) {
      pen.save();
      pen.translate(width * Math.floor(number / BAND.most), height * (number % BAND.most));
      drawGrid(pen, band, cell, [0, 0, width, height], null);
      pen.restore();
    }
    return canvas;
  }
}

function colour(name) {
  return getComputedStyle(root).getPropertyValue(`--${name}`);
}

function penFor(canvas, width, height, scale) {
  Object.assign(canvas, { width: width * scale, height: height * scale });
  const pen = canvas.getContext("2d");
  pen.scale(scale, scale);
  pen.fillStyle = colour("panel");
  pen.fillRect(0, 0, width, height);
  return pen;
}

function drawGrid(pen, grid, cell, [left, top, width, height], pointed) {
  const [panel, paper, line, heat, ink, accent] = ["panel", "paper", "line", "cell", "ink", "accent"].map(colour);
  const box = (fill, ...place) => {
    pen.fillStyle = fill;
    pen.fillRect(...place);
  };
  const x = (column) => MARGIN.left + column * cell.width - left;
  const y = (row) => MARGIN.top + row * cell.height - top;
  const rows = [...grid.rows.entries()].filter(([row]) => y(row + 1) > MARGIN.top && y(row) < height);
  const columns = [...grid.columns.entries()].filter(
    ([column]) => x(column + 1) > MARGIN.left && x(column) < width,
  );
  const gap = cell.width > 8 ? 1 : 0;

  for (const [row, word] of rows) {
    for (const [column, start] of columns) {
      const place = [x(column), y(row), cell.width - gap, cell.height - gap];
      const crossed = pointed && (pointed.row === row || pointed.column === column);
      box(crossed ? line : paper, ...place);
      const weight = word.weights.get(start);
      if (weight) box(`rgb(${heat} / ${Math.sqrt(weight)})`, ...place);
    }
  }
  box(panel, 0, 0, MARGIN.left, height);
  box(panel, 0, 0, width, MARGIN.top);

  Object.assign(pen, { font: "13px system-ui, sans-serif", textBaseline: "middle", textAlign: "right" });
  for (const [row, word] of rows.filter(([row]) => y(row + 0.5) > MARGIN.top)) {
    pen.fillStyle = pointed?.row === row ? accent : ink;
    pen.fillText(shorten(word.text, 16), MARGIN.left - 8, y(row + 0.5), MARGIN.left - 12);
  }
  pen.textAlign = "left";
  const every = Math.ceil(15 / cell.width);
  for (const [column, start] of columns.filter(([column]) => column % every === 0)) {
    pen.save();
    pen.translate(x(column + 0.5), MARGIN.top - 8);
    pen.rotate(-Math.PI / 3);
    pen.fillStyle = pointed?.column === column ? accent : ink;
    pen.fillText(shorten(grid.reply.label(start), 16), 0, 0, MARGIN.top);
    pen.restore();
  }
}
