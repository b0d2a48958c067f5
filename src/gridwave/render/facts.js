// What the page says about the cell that is pointed at.

const ordinals = new Intl.PluralRules("en", { type: "ordinal" });
const ordinal = (count) => grouped(count) + ({ one: "st", two: "nd", few: "rd" }[ordinals.select(count)] ?? "th");

function factsOf(cell) {
  const facts = [];
  const at = cell[0] * cols + cell[1];
  facts.push(`cell ${nameOf(cell)}`);
  if (arrays.tiles) facts.push(`tile ${data.tiles[arrays.tiles[at]]}`);
  const unknown = arrays.open[at] ? arrays.unknownOpen?.[at] : arrays.unknownWalls?.[at];
  if (unknown) facts.push(unknown < 255 ? "partly unknown" : "unknown");
  else if (data.occupiedTile && data.tiles?.[arrays.tiles?.[at]] === data.occupiedTile) facts.push("occupied");
  if (!arrays.open[at]) facts.push("wall");
  facts.push(...overlayFacts(cell));
  if (Number.isFinite(arrays.heights?.[at])) facts.push(`height ${Number(arrays.heights[at].toPrecision(6))}`);
  for (const link of linksAt(cell).slice(0, 4)) {
    const way = !link.isOneWay ? "with" : otherEnd(link, cell) === link.head ? "to" : "from";
    facts.push(`link ${way} ${nameOf(otherEnd(link, cell))}`);
  }
  if (linksAt(cell).length > 4) facts.push(`${linksAt(cell).length - 4} more links`);
  if (arrays.mask?.[at]) facts.push("in the mask");
  if (arrays.turns) {
    if (wave[at] >= first) facts.push(`expanded ${ordinal(wave[at])}`);
    else if (arrays.open[at]) facts.push("not expanded");
  } else if (wave?.[at] >= first) facts.push(`${arrays.labels ? "region" : "distance"} ${format(wave[at])}`);
  else if (arrays.distance && arrays.open[at]) facts.push("unreached");
  if (arrays.distance?.[at] >= first) {
    const nearest = arrays.nearest?.[at] ?? 0;
    facts.push(arrays.sourceLabels ? `nearest label ${arrays.sourceLabels[nearest]}` : `nearest source ${nearest}`);
  }
  return facts;
}
