// The classic matrix: a row for each reply word, a column for each source word. Only the part in
// sight is drawn.

const MARGIN = { left: 116, top: 96 }; // for the labels
const LONGEST_SIDE = 16000; // pixels; browsers refuse a larger canvas

class MatrixView {
  constructor(pane, onPoint) {
    this.pane = pane;
    this.canvas = pane.querySelector("canvas");
    this.show(null);
    pane.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(pane);
    const point = ({ offsetX, offsetY }) => {
      const row = Math.floor((offsetY - MARGIN.top + pane.scrollTop) / this.cell.height);
      const column = Math.floor((offsetX - MARGIN.left + pane.scrollLeft) / this.cell.width);
      const inside = offsetX > MARGIN.left && offsetY > MARGIN.top;
      const [word, start] = [this.reply?.words[row], this.columns[column]];
      this.pointed = inside && word && start !== undefined ? { row, column } : null;
      onPoint(this.pointed && word, start);
      this.draw();
    };
    this.canvas.addEventListener("pointermove", point);
    this.canvas.addEventListener("pointerdown", point);
  }

  get cell() {
    const width = Number(ui.zoom.value);
    return { width, height: Math.max(width, 16) };
  }

  show(reply) {
    Object.assign(this, { reply, pointed: null, columns: [] });
    if (!ui.matrixPane.hidden) this.arrange();
    this.draw();
  }

  arrange() {
    if (!this.reply) return;
    const used = [...this.reply.overall()].filter(([, weight]) => weight >= 0.03);
    const starts = ui.allWords.checked ? [...this.reply.read.keys()] : used.map(([start]) => start);
    this.columns = starts.sort((a, b) => a - b);
  }

  size(cell) {
    const rows = this.reply?.words.length ?? 0;
    return [MARGIN.left + this.columns.length * cell.width + 70, MARGIN.top + rows * cell.height + 12];
  }

  /** Scroll to a word's strongest cell. */
  follow(word) {
    const [top] = strongest(word.weights);
    if (ui.matrixPane.hidden || !top) return;
    const { pane, cell } = this;
    const keep = (scroll, at, room) => Math.min(at, Math.max(scroll, at - room + 80));
    const [row, column] = [this.reply.words.indexOf(word), this.columns.indexOf(top[0])];
    pane.scrollTop = keep(pane.scrollTop, row * cell.height, pane.clientHeight - MARGIN.top);
    pane.scrollLeft = keep(pane.scrollLeft, column * cell.width, pane.clientWidth - MARGIN.left);
    this.pointed = { row, column };
    this.draw();
  }

  draw() {
    if (ui.matrixPane.hidden) return;
    const { pane, canvas } = this;
    const [width, height] = this.size(this.cell);
    Object.assign(canvas.parentNode.style, { width: `${width}px`, height: `${height}px` });
    Object.assign(canvas.style, { width: `${pane.clientWidth}px`, height: `${pane.clientHeight}px` });
    const view = [pane.scrollLeft, pane.scrollTop, pane.clientWidth, pane.clientHeight];
    this.render(canvas, this.cell, view, devicePixelRatio, this.pointed);
  }

  /** The whole matrix, on a canvas of its own. */
  picture() {
    this.arrange();
    const [canvas, cell] = [make("canvas"), { width: 22, height: 22 }];
    const size = this.size(cell);
    const scale = Math.min(2, LONGEST_SIDE / Math.max(...size), Math.sqrt(1e8 / (size[0] * size[1])));
    this.render(canvas, cell, [0, 0, ...size], scale, null);
    return canvas;
  }

  render(canvas, cell, [left, top, width, height], scale, pointed) {
    Object.assign(canvas, { width: width * scale, height: height * scale });
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(root);
    const colour = (name) => style.getPropertyValue(`--${name}`);
    const box = (fill, ...place) => {
      pen.fillStyle = fill;
      pen.fillRect(...place);
    };
    const x = (column) => MARGIN.left + column * cell.width - left;
    const y = (row) => MARGIN.top + row * cell.height - top;
    const rows = [...(this.reply?.words ?? []).entries()].filter(
      ([row]) => y(row + 1) > MARGIN.top && y(row) < height,
    );
    const columns = [...this.columns.entries()].filter(
      ([column]) => x(column + 1) > MARGIN.left && x(column) < width,
    );
    const gap = cell.width > 8 ? 1 : 0;

    pen.scale(scale, scale);
    box(colour("panel"), 0, 0, width, height);
    for (const [row, word] of rows) {
      for (const [column, start] of columns) {
        const place = [x(column), y(row), cell.width - gap, cell.height - gap];
        const crossed = pointed && (pointed.row === row || pointed.column === column);
        box(colour(crossed ? "line" : "paper"), ...place);
        const weight = word.weights.get(start);
        if (weight) box(`rgb(${colour("cell")} / ${Math.sqrt(weight)})`, ...place);
      }
    }
    box(colour("panel"), 0, 0, MARGIN.left, height);
    box(colour("panel"), 0, 0, width, MARGIN.top);

    Object.assign(pen, { font: "13px system-ui, sans-serif", textBaseline: "middle" });
    const short = (text) => ([...text].length > 16 ? `${[...text].slice(0, 15).join("")}…` : text);
    pen.textAlign = "right";
    for (const [row, word] of rows.filter(([row]) => y(row + 0.5) > MARGIN.top)) {
      pen.fillStyle = colour(pointed?.row === row ? "accent" : "ink");
      pen.fillText(short(word.text), MARGIN.left - 8, y(row + 0.5), MARGIN.left - 12);
    }
    pen.textAlign = "left";
    const every = Math.ceil(15 / cell.width);
    for (const [column, start] of columns.filter(([column]) => column % every === 0)) {
      pen.save();
      pen.translate(x(column + 0.5), MARGIN.top - 8);
      pen.rotate(-Math.PI / 3);
      pen.fillStyle = colour(pointed?.column === column ? "accent" : "ink");
      pen.fillText(short(this.reply.label(start)), 0, 0, MARGIN.top);
      pen.restore();
    }
  }
}
