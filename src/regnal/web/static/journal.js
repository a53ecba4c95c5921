// The journal, with the question at its end, and the reader's place in it.

import { linkNames } from "./names.js";
import { $, fill } from "./page.js";

const [book, passages, reminder] = ["#book", "#passages", "#reminder"].map($);
const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");
const topOf = (it) => it.getBoundingClientRect().top - book.getBoundingClientRect().top;
let isAtEnd = true;

function scrollTo(top) {
  book.scrollTop = top;
  notePlace();
}

function notePlace() {
  if (book.clientHeight) isAtEnd = book.scrollHeight - book.scrollTop - book.clientHeight < 4;
  const asked = $("#question .option") ?? $("#question .asked, #question .answers");
  const isInSight = book.clientHeight && (isAtEnd || topOf(asked) < book.clientHeight - 70);
  reminder.hidden = !asked || Boolean(isInSight);
}

/** Returns the passages that are new at the end. Those being read stay where they are. */
export function drawJournal(journal) {
  const old = new Map([...passages.children].map((it) => [it.dataset.at, it]));
  const keys = new Set(journal.map((passage) => passage.place));
  const read = [...old.values()].find((it) => keys.has(it.dataset.at) && topOf(it) >= 0);
  const place = read && topOf(read);
  for (const [key, element] of old) if (!keys.has(key)) element.remove();
  let previous = null;
  let added = [];
  for (const { place: at, html, session, key, is_hidden } of journal) {
    const element = old.get(at) ?? document.createElement("div");
    // Setting an attribute makes the browser style the passage again, even to the same value.
    if (element.dataset.key !== key) Object.assign(element.dataset, { at, session, key });
    element.classList.toggle("hidden-by-mark", is_hidden);
    if (old.has(at)) added = [];
    else {
      added.push(element);
      if (previous) previous.after(element);
      else passages.prepend(element);
    }
    if (fill(element, html)) linkNames(element);
    previous = element;
  }
  for (const element of old.size ? added : []) element.classList.add("new");
  $("#earlier").hidden = keys.has("1");
  if (read) book.scrollTop += topOf(read) - place;
  return added;
}

/** Shows it from its top, and as much of what follows as fits. */
export const readFrom = (element) => scrollTo(book.scrollTop + topOf(element) - 8);

/** Scrolls just far enough to show that a decision has options. */
export function showFirstOption() {
  const option = $("#question .option");
  const below = option && topOf(option) + option.offsetHeight + 30 - book.clientHeight;
  if (below > 0) scrollTo(book.scrollTop + Math.min(below, topOf($("#question"))));
}

/** The first new passage whose words were not just `read` or, with a summary, where that begins. */
export const firstUnread = (added, read, summary) =>
  added.find((passage) => {
    const words = letters(passage.textContent);
    return summary ? words.startsWith(letters(summary)) : !letters(read).includes(words);
  });

export const keepPlace = () => (isAtEnd ? scrollTo(book.scrollHeight) : notePlace());

book.addEventListener("scroll", notePlace, { passive: true });
new ResizeObserver(keepPlace).observe(book);
