// Makes the name of a faction, person or place open its sheet, wherever it is read.

import { forPattern, made } from "./page.js";

const CONTROLS = "a, button, summary, label, code, svg, form, #sheet-title";
let known = new Map(); // each name, by the words that stand for it
let pattern = null;

/** Returns whether they have changed. */
export function setNames(names) {
  const next = new Map(Object.entries(names));
  if (JSON.stringify([...next]) === JSON.stringify([...known])) return false;
  known = next;
  const longestFirst = [...known.keys()].sort((a, b) => b.length - a.length);
  const any = longestFirst.map(forPattern).join("|");
  pattern = any && new RegExp(`(?<![\\p{L}\\p{N}])(${any})(?![\\p{L}\\p{N}])`, "u");
  return true;
}

function link(words, isTabStop) {
  const element = made("a", { href: "#", textContent: words });
  element.dataset.name = known.get(words);
  if (!isTabStop) element.tabIndex = -1;
  return element;
}

/** Only the board's and a sheet's are stops for Tab, since the journal has hundreds. */
export function linkNames(root) {
  for (const old of root.querySelectorAll("a[data-name]")) old.replaceWith(old.textContent);
  if (!pattern) return;
  root.normalize();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  const isTabStop = !root.closest("#book");
  for (const text of texts) {
    const pieces = text.data.split(pattern);
    if (pieces.length === 1 || text.parentElement.closest(CONTROLS)) continue;
    text.replaceWith(...pieces.map((piece, at) => (at % 2 ? link(piece, isTabStop) : piece)));
  }
}
