// A map's data, unpacked. The scripts are joined into one, so each uses the names of the others.

// A volume's layers are held one below another, and a cell is a row and a column of that stack.
const [rows, cols] = data.shape, isVolume = data.fullShape.length === 3;
const panelOf = ([row]) => Math.floor(row / rows);
const placeOf = (cell) => [panelOf(cell), cell[0] % rows, cell[1]].slice(isVolume ? 0 : 1);
const nameOf = (cell) => `(${placeOf(cell).map((place, axis) => place * (isVolume && !axis ? data.every : data.factor)).join(", ")})`;
const { palette } = data;

const arrays = {};
for (const [name, packed] of Object.entries(data.arrays)) arrays[name] = await unpack(packed);

// A large field holds only how far each cell is beyond the one before it, so its distances are summed along routes.
function summed(rises, back) {
  const distance = new (data.arrays.rises.type.startsWith("Int") ? Int32Array : Float64Array)(rises);
  const isSummed = new Uint8Array(rises.length), trail = [];
  const [downs, rights] = [0, 1].map((axis) => Int32Array.from(data.offsets, (offset) => offset[axis]));
  for (let cell = 0; cell < rises.length; cell++) {
    let at = cell;
    while (!isSummed[at] && (downs[back[at]] || rights[back[at]])) {
      trail.push(at);
      isSummed[at] = 1;
      at = ((Math.floor(at / cols) + downs[back[at]] + rows) % rows) * cols + (((at % cols) + rights[back[at]] + cols) % cols);
    }
    for (let sum = distance[at]; trail.length; distance[at] = sum) sum += distance[(at = trail.pop())];
  }
  return distance;
}

if (arrays.rises) arrays.distance = summed(arrays.rises, arrays.back);
const wave = arrays.labels ?? arrays.turns ?? arrays.distance;
// Unreached cells hold less than `first`: -1, or -Infinity among floats.
const start = data.hasNegatives ? wave.reduce((a, b) => (b > -Infinity ? Math.min(a, b) : a), 0) : 0;
const first = arrays.labels || arrays.turns ? 1 : start;
const last = data.trace?.count ?? wave?.reduce((a, b) => Math.max(a, b), start) ?? 0;
const isWhole = wave instanceof Int32Array;
const format = (value) => String((isWhole || !wave) && Number.isInteger(value) ? value : Number(value.toPrecision(6)));
const withUnit = (text, unit) => (unit ? `${text} ${unit}` : `${text}`);
const amount = (cost) => withUnit(format(cost), data.unit);
const closureAt = (at) => data.closures[arrays.closures?.[at] - 1];

function givenRoute() {
  const cells = [];
  for (let i = 0, row = 0, col = 0; i < (arrays.route?.length ?? 0); i += 2) {
    cells.push([(row += arrays.route[i]), (col += arrays.route[i + 1])]);
  }
  return cells;
}

const inRows = (array = [], width) =>
  Array.from({ length: array.length / width }, (_, i) => [...array.subarray(width * i, width * (i + 1))]);
const waypoints = inRows(arrays.waypoints, 2), waits = inRows(arrays.waits, 2);
// A straight line between waypoints may be longer than half the map, and yet not go around its edge.
const shortcutNames = Object.keys(arrays).filter((name) => name.startsWith("shortcuts"));
const shortcuts = new Set(shortcutNames.flatMap((name) => inRows(arrays[name], 4).map(String)));
const isShortcut = (from, to) => shortcuts.has(`${from},${to}`);

const links = Array.from({ length: (arrays.links?.length ?? 0) / 5 }, (_, i) => {
  const [row, col, toRow, toCol, isOneWay] = arrays.links.subarray(5 * i, 5 * i + 5);
  return { tail: [row, col], head: [toRow, toCol], isOneWay, ink: palette.links[i % palette.links.length] };
});
const linksByEnd = new Map();
for (const link of links) {
  for (const end of [`${link.tail}`, `${link.head}`]) linksByEnd.get(end)?.push(link) ?? linksByEnd.set(end, [link]);
}
const linksAt = (cell) => linksByEnd.get(`${cell}`) ?? [];
const otherEnd = (link, cell) => (`${link.tail}` === `${cell}` ? link.head : link.tail);
const areLinked = (one, other) => linksAt(one).some((link) => `${otherEnd(link, one)}` === `${other}`);
const hopsOf = (route) => new Set([...route.keys()].filter((i) => areLinked(route[i], route[i + 1])));

const offsetAt = ([row, col]) => data.offsets[arrays.back[row * cols + col]];

function routeTo(cell) {
  const cells = [cell];
  for (let offset; (offset = offsetAt(cell)).some(Boolean); cells.push(cell)) {
    const place = placeOf(cell).map((part, axis) => {
      const size = data.fullShape[axis];
      return (((part + offset[axis]) % size) + size) % size;
    });
    cell = isVolume ? [place[0] * rows + place[1], place[2]] : place;
  }
  return cells.reverse();
}
