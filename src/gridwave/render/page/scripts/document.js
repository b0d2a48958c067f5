// A saved page's elements and data.

export const element = (id) => document.getElementById(id);
export const pageData = () => JSON.parse(element("data").textContent);

// Runs the action that a key names, wherever the focus is. A control keeps only the keys that it can't do without.
export function bindKeys(actions) {
  const isTaken = ({ key, target }) => target.type === "number"
    ? !["Escape", " ", "PageUp", "PageDown"].includes(key)
    : target.type === "range" ? key.startsWith("Arrow") : target.type === "button" && key === "Enter";
  const listener = (event) => {
    if (!actions[event.key] || isTaken(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault(); // a button would take the release of Space as a click
    if (event.type === "keydown" && !(event.repeat && event.key === " ")) actions[event.key](event);
  };
  for (const type of ["keydown", "keyup"]) addEventListener(type, listener, { capture: true });
}
