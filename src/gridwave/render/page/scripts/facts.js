// What the page says about the cell that is pointed at.

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (count) => grouped(count) + ({ one: "st", two: "nd", few: "rd" }[ordinals.select(count)] ?? "th");
const isBlock = data.factor > 1;

// The cell, or the first and last rows and columns of a block, and where its middle lies in the world.
function placeFacts(cell) {
  const spans = placeOf(cell).slice(-2).map((place, axis) => {
    return [place * data.factor, Math.min((place + 1) * data.factor, data.fullShape.at(axis - 2)) - 1];
  });
  const parts = [...(isVolume ? [panelOf(cell) * data.every] : []), ...spans.map((ends) => [...new Set(ends)].join("–"))];
  const facts = [`${isBlock ? "block of cells" : "cell"} (${parts.join(", ")})`];
  if (!data.world) return facts;
  const { transform: [a, b, c, d, e, f], decimals, names, unit } = data.world;
  const [row, col] = spans.map(([from, to]) => (from + to + 1) / 2);
  const point = [a * col + b * row + c, d * col + e * row + f].map((value) => value.toFixed(decimals).replace(/^-(?=[0.]+$)/, ""));
  return [...facts, point.map((value, axis) => `${names[axis]} ${withUnit(value, unit)}`).join(", ")];
}

function groundFacts(at) {
  const facts = [], closure = closureAt(at);
  if (arrays.tiles && closure !== "no data") facts.push(`tile ${data.tiles[arrays.tiles[at]]}`);
  const unknown = arrays.open[at] ? arrays.unknownOpen?.[at] : arrays.unknownWalls?.[at];
  if (unknown) facts.push(unknown < 255 ? "partly unknown" : "unknown");
  else if (data.occupiedTile && data.tiles?.[arrays.tiles?.[at]] === data.occupiedTile) facts.push("occupied");
  if (closure) facts.push(closure);
  else if (arrays.open[at] < 255) facts.push(arrays.open[at] ? "partly wall" : "wall");
  return facts;
}

function linkFacts(cell) {
  const here = linksAt(cell);
  const facts = here.slice(0, 4).map((link) => {
    const way = !link.isOneWay ? "with" : otherEnd(link, cell) === link.head ? "to" : "from";
    return `link ${way} ${nameOf(otherEnd(link, cell))}`;
  });
  return here.length > 4 ? [...facts, counted(here.length - 4, "more link")] : facts;
}

function whyUnreached(at) {
  const cutOff = data.isUnderRules ? "no route keeps to the rules" : `cut off from the ${data.path ? "start" : data.sources.length === 1 ? "source" : "sources"}`;
  if (data.maxCost == null || arrays.reachable?.[at] === 0) return cutOff;
  return `beyond the maximum cost of ${amount(data.maxCost)}${arrays.reachable ? "" : ", or cut off"}`;
}

function resultFacts(at) {
  if (!wave) return [];
  if (wave[at] < first) {
    if (arrays.labels || !arrays.open[at] || closureAt(at)) return [];
    return [arrays.turns ? "not expanded" : `unreached: ${whyUnreached(at)}`];
  }
  if (arrays.labels) return [`${isBlock ? "the block holds some of region" : "region"} ${wave[at]}`];
  if (arrays.turns) return [`${isBlock ? "the block's first cell was expanded" : "expanded"} ${ordinal(wave[at])}`];
  const facts = arrays.open[at] && !closureAt(at) ? [] : ["reached by breaking it"];
  facts.push(`${isBlock ? "the block's least distance" : "distance"} ${amount(wave[at])}`);
  if (data.path && !arrays.nearest) return facts;
  const nearest = arrays.nearest?.[at] ?? 0;
  const owner = arrays.sourceLabels ? `label ${arrays.sourceLabels[nearest]}` : `source ${nearest}`;
  return [...facts, isBlock && arrays.nearest ? `some of it is nearest ${owner}` : `nearest ${owner}`];
}

function factsOf(cell) {
  const at = cell[0] * cols + cell[1], height = arrays.heights?.[at];
  return [
    ...placeFacts(cell), ...groundFacts(at), ...symbolFacts(cell), ...overlayFacts(cell),
    ...(Number.isFinite(height) ? [`${isBlock ? "greatest height" : "height"} ${Number(height.toPrecision(6))}`] : []),
    ...linkFacts(cell), ...(arrays.mask?.[at] ? ["in the mask"] : []), ...resultFacts(at),
  ];
}
