// The page's data, unpacked. The scripts are joined into one, and this comes first.

const element = (id) => document.getElementById(id);
const data = JSON.parse(element("data").textContent);
const [rows, cols] = data.shape;
const { palette } = data;

async function unpack({ type, bytes }) {
  const packed = Uint8Array.from(atob(bytes), (char) => char.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const shuffled = new Uint8Array(await new Response(stream).arrayBuffer());
  const Kind = window[`${type}Array`];
  const size = Kind.BYTES_PER_ELEMENT, count = shuffled.length / size, plain = new Uint8Array(shuffled.length);
  for (let byte = 0; byte < size; byte++) {
    for (let i = 0; i < count; i++) plain[i * size + byte] = shuffled[byte * count + i];
  }
  return new Kind(plain.buffer);
}

const arrays = {};
for (const [name, packed] of Object.entries(data.arrays)) arrays[name] = await unpack(packed);
const wave = arrays.labels ?? arrays.distance;
// Unreached cells hold less than `first`: -1, or -Infinity among floats.
const start = data.hasNegatives ? wave.reduce((a, b) => (b > -Infinity ? Math.min(a, b) : a), 0) : 0;
const first = arrays.labels ? 1 : start;
const last = wave ? wave.reduce((a, b) => Math.max(a, b), start) : 0;
const isWhole = wave instanceof Int32Array;
const format = (value) => String(isWhole && Number.isInteger(value) ? value : Number(value.toPrecision(6)));

function givenRoute() {
  const cells = [];
  for (let i = 0, row = 0, col = 0; i < (arrays.route?.length ?? 0); i += 2) {
    cells.push([(row += arrays.route[i]), (col += arrays.route[i + 1])]);
  }
  return cells;
}

const waypoints = data.hasWaypoints ? givenRoute() : [];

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

function routeTo([row, col]) {
  const cells = [[row, col]];
  for (;;) {
    const [down, right] = data.offsets[arrays.back[row * cols + col]];
    if (!down && !right) return cells.reverse();
    cells.push([(row = (((row + down) % rows) + rows) % rows), (col = (((col + right) % cols) + cols) % cols)]);
  }
}
