// The controls that say what to ask.

const element = (id) => document.getElementById(id);
export const chosen = (name) => document.querySelector(`[name="${name}"]:checked`).value;

const OWN = "the map's own";
const ABOUT = {
  path: "The cheapest route from a start to a goal. Drag either, or draw walls in the way.",
  field: "How far every cell is from its nearest start.",
  catchments: "Which start is nearest to each cell. Add more with the Start tool.",
  regions: "The parts of the map that are cut off from each other.",
  chokepoints: "The cells that every route from the start to the goal must pass.",
  view: "What can be seen from the start. Drag it about.",
};

function fill(id, names, blank) {
  element(id).replaceChildren(...(blank ? [new Option(blank, "")] : []), ...names.map((name) => new Option(name)));
}

function ruleControl({ name, label, kind }) {
  const input = Object.assign(document.createElement("input"), { id: name }), control = document.createElement("label");
  if (kind === "flag") {
    [input.type, control.className] = ["checkbox", "flag"];
    control.append(input, label);
  } else {
    Object.assign(input, { type: "number", min: 0, step: kind === "count" ? 1 : "any", placeholder: "off" });
    control.append(label, input);
  }
  return control;
}

export function offer({ maps, moves, corners, methods, keys, rules }) {
  element("maps").replaceChildren(...maps.map(({ id, title }) => new Option(title, id)));
  fill("moves", moves);
  fill("corners", corners);
  fill("method", methods);
  fill("versus", methods, "nothing");
  fill("letter", keys);
  element("rules").replaceChildren(...rules.toSorted((one, other) => (one.kind === "flag") - (other.kind === "flag")).map(ruleControl));
}

// Sets the controls to what suits a map that has just been opened.
export function adopt(map) {
  const moves = map.moves ?? OWN;
  if (![...element("moves").options].some(({ value }) => value === moves)) element("moves").add(new Option(moves));
  [element("moves").value, element("corners").value] = [moves, map.corners];
  for (const input of element("rules").querySelectorAll("input")) {
    input[input.type === "checkbox" ? "checked" : "value"] = map.rules?.[input.id] || "";
  }
}

export function showWhatApplies() {
  for (const name of ["view", "tool"]) {
    for (const part of document.querySelectorAll(`[data-${name}s]`)) part.hidden = !part.dataset[`${name}s`].split(" ").includes(chosen(name));
  }
  element("about").textContent = ABOUT[chosen("view")];
  const active = [...element("rules").querySelectorAll("input")].filter((input) => (input.type === "checkbox" ? input.checked : input.valueAsNumber));
  element("rules-on").textContent = active.map((input) => `${input.parentNode.textContent}${input.type === "number" ? `: ${input.value}` : ""}`).join(", ") || "None";
}

export function options(map) {
  const number = (id) => (element(id).value ? element(id).valueAsNumber : null);
  const unlessOwn = (id) => (element(id).value === (map[id] ?? OWN) ? null : element(id).value || null);
  const inputs = [...element("rules").querySelectorAll("input")];
  const rules = inputs.map(({ id, type, checked }) => [id, type === "checkbox" ? checked : number(id)]);
  const view = chosen("view");
  return {
    view,
    moves: unlessOwn("moves"),
    corners: unlessOwn("corners"),
    method: element("method").value,
    versus: (view === "path" && element("versus").value) || null,
    weight: number("weight") ?? 1,
    radius: number("radius"),
    rules: Object.fromEntries(rules.filter(([, value]) => value)),
  };
}
