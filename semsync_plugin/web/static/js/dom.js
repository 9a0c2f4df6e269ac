// Building elements. Text only ever becomes a text node, and the page's policy forbids parsing HTML from strings.

/** `h("a.card", { href, onclick }, ...children)`. The attributes may be left out, and empty children are skipped. */
export function h(selector, ...rest) {
  return build(selector, rest, (tag) => document.createElement(tag));
}

export function svg(selector, ...rest) {
  return build(selector, rest, (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** Runs a redraw, and gives the focus back to the element that has the same `data-key`. */
export function keepingFocus(redraw) {
  const key = document.activeElement?.dataset.key;
  redraw();
  if (key) document.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Whether a key press is free to be a shortcut. */
export function isShortcut(event) {
  return !(event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea"));
}

function build(selector, rest, create) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const pair of Object.entries(value)) element.style.setProperty(...pair);
    else if (name.startsWith("aria-") || typeof value !== "boolean") element.setAttribute(name, value);
    else element.toggleAttribute(name, value);
  }
  return fill(element, rest);
}
