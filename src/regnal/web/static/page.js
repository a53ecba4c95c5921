// Small things that every script needs.

const IME = 229; // Safari confirms a composed word with this code, and with isComposing false
const drawn = new WeakMap();

export const $ = (selector) => document.querySelector(selector);
export const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const forPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
export const hasMouse = matchMedia("(pointer: fine)");
export const isEnter = (event) =>
  event.key === "Enter" && !event.isComposing && event.keyCode !== IME;

/** Returns whether it changed. What is left alone keeps its focus and its open parts. */
export function fill(element, html) {
  if (drawn.get(element) === html) return false;
  drawn.set(element, html);
  element.innerHTML = html;
  return true;
}

export function showTab(name) {
  document.body.dataset.tab = name;
  if (name === "status" || name === "people") document.body.dataset.panel = name;
  const isWide = matchMedia("(min-width: 900px)").matches;
  const pressed = isWide ? document.body.dataset.panel : name;
  for (const tab of document.querySelectorAll("nav [data-tab]")) {
    tab.setAttribute("aria-pressed", tab.dataset.tab === pressed);
  }
}
