// Building elements. Strings only ever become text nodes or attribute values, so plan text stays text.

// A card's padding and border, left and right together.
const CARD_EDGES = 42;

const byId = (id) => document.getElementById(id);

function dress(element, classes, settings, children) {
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(settings)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const [key, to] of Object.entries(value)) element.style.setProperty(key, to);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

// Both take "tag.class.class", then optional attributes, then children. A falsy child is left out.
const builder = (create) => (selector, ...rest) => {
  const [tag, ...classes] = selector.split(".");
  const settings = rest[0]?.constructor === Object ? rest.shift() : {};
  return dress(create(tag), classes, settings, rest);
};
const html = builder((tag) => document.createElement(tag));
const svg = builder((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));

const count = (number, noun) => `${number.toLocaleString("en-GB")} ${noun}${number === 1 ? "" : "s"}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// The gate's sentences put names in backticks.
const prose = (text) => text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? html("code", piece) : piece));

// A long id may break after an underscore or a dot.
const breakable = (name) => name.split(/(?<=[_.])/).map((piece) => [piece, html("wbr")]);

const moreButton = (number, onclick) => html("button.more", { onclick }, `Show ${number.toLocaleString("en-GB")} more`);

// A long list shows its start, and the rest on request.
function folded(selector, items, draw, most = 60) {
  const list = html(selector, items.slice(0, most).map(draw));
  if (items.length <= most) return list;
  const unfold = () => {
    list.append(...items.slice(most).map(draw));
    list.children[most].querySelector("button")?.focus();
    more.remove();
  };
  const more = moreButton(items.length - most, unfold);
  return [list, more];
}

// Many buttons as one tab stop, with the arrow keys moving among them.
function roving(container, buttons, onMove = () => {}) {
  const stopAt = (chosen) => buttons.forEach((button) => (button.tabIndex = button === chosen ? 0 : -1));
  stopAt(buttons.find((button) => button.ariaSelected === "true") ?? buttons[0]);
  container.addEventListener("focusin", ({ target }) => buttons.includes(target) && stopAt(target));
  container.addEventListener("keydown", (event) => {
    const at = buttons.indexOf(event.target);
    const steps = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: -1 };
    if (at < 0 || !(event.key in steps) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = buttons.at(steps[event.key] % buttons.length);
    next.focus();
    onMove(next);
  });
  return container;
}
