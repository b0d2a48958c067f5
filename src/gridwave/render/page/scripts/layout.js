// Where a map's cells lie, measured in cells.
// A volume's layers are held one below another, and a cell is a row and a column of that stack.

const HEX_SPACING = Math.sqrt(3) / 2, HEX_RADIUS = 0.58;

export class Layout {
  constructor(data) {
    const [rows, cols] = data.shape, [byRows, byCols] = data.stagger;
    const [tall, wide] = [byRows ? HEX_SPACING : data.proportions[0], byCols ? HEX_SPACING : data.proportions[1]];
    Object.assign(this, { data, rows, cols, byRows, byCols, tall, wide, isHex: byRows || byCols, isVolume: data.fullShape.length === 3 });
    this.extent = [cols * wide + (byCols ? 0.3 : byRows / 2), rows * tall + (byRows ? 0.3 : byCols / 2)];
  }

  numberOf([row, col]) {
    return row * this.cols + col;
  }

  panelOf([row]) {
    return Math.floor(row / this.rows);
  }

  placeOf(cell) {
    return [this.panelOf(cell), cell[0] % this.rows, cell[1]].slice(this.isVolume ? 0 : 1);
  }

  layerOf(panel) {
    return this.data.firstLayer + panel * this.data.every;
  }

  nameOf(cell) {
    return `(${this.placeOf(cell).map((place, axis) => (this.isVolume && !axis ? this.layerOf(place) : place * this.data.factor)).join(", ")})`;
  }

  centre([row, col]) {
    if (this.byRows) return [col + 0.5 + this.data.shifts[row & 1], row * HEX_SPACING + HEX_RADIUS];
    if (this.byCols) return [col * HEX_SPACING + HEX_RADIUS, row + 0.5 + this.data.shifts[col & 1]];
    return [(col + 0.5) * this.wide, ((this.isVolume ? row % this.rows : row) + 0.5) * this.tall];
  }

  // The rows and columns from one cell to another, the short way round where the map wraps.
  moveBetween(from, to) {
    return [(to[0] % this.rows) - (from[0] % this.rows), to[1] - from[1]].map((part, axis) => {
      const size = this.data.shape[axis];
      return this.data.wrap.at(axis - 2) && 2 * Math.abs(part) > size ? part - Math.sign(part) * size : part;
    });
  }

  // How far across and down a move goes, even if it leaves the map.
  stride(cell, [down, right]) {
    if (!this.isHex) return [right * this.wide, down * this.tall];
    const [from, to] = [this.centre(cell), this.centre([cell[0] + down, cell[1] + right])];
    return [to[0] - from[0], to[1] - from[1]];
  }

  // Half of the side that parts two cells, given the way from one's centre to the other's.
  halfSide(dx, dy) {
    const { isHex, wide, tall } = this;
    return isHex ? [dy, -dx].map((part) => part / (2 * Math.sqrt(3))) : [(dy * wide) / tall / 2, (-dx * tall) / wide / 2];
  }

  // The cell whose rectangle holds a place, on the map or off it. Hexes' rectangles lie as bricks do.
  brickAt(x, y) {
    const line = (place) => Math.floor((place - HEX_RADIUS) / HEX_SPACING + 0.5), { shifts } = this.data;
    if (this.byRows) return [line(y), Math.floor(x - shifts[line(y) & 1])];
    if (this.byCols) return [Math.floor(y - shifts[line(x) & 1]), line(x)];
    return [Math.floor(y / this.tall), Math.floor(x / this.wide)];
  }

  hexAt(x, y) {
    const [row, col] = this.brickAt(x, y), gap = (cell) => Math.hypot(this.centre(cell)[0] - x, this.centre(cell)[1] - y);
    const near = [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => [row + down, col + right]));
    return near.reduce((one, other) => (gap(other) < gap(one) ? other : one));
  }
}
