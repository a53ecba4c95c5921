// The text box, its completions and its advice; and above it, the drafts that are not in it.

import { ask } from "./connection.js";
import { discard, draftOf, drafts, newId, notePlayed, save } from "./drafts.js";
import { $, forPattern, hasMouse, isEnter } from "./page.js";

export const box = $("#answer");
const [list, advice, button, shelf] = ["#completions", "#advice", "#enter", "#unplayed"].map($);
let question = { key: "", text: "", enter: "" };
let held = newId(); // the draft in the box
let editing = ""; // the draft in the editor
let shownText = "";
let timer;

const picks = () => [...document.querySelectorAll("[data-add]")];
export const heldDraft = () => draftOf(held);

/** The list in the box. A name that is offered may have a comma of its own. */
function items() {
  const names = picks().map((each) => each.dataset.add);
  const offered = names.sort((a, b) => b.length - a.length).map(forPattern);
  const item = new RegExp(`(?:${offered.join("|")})(?=\\s*(?:,|$))|[^,\\s][^,\\n]*`, "gm");
  return (box.value.match(item) ?? []).filter(Boolean);
}

export function fit() {
  const picked = $(".option[aria-pressed=true]");
  // One tap too many through the rivals' actions must not pass, or decide.
  const isEmpty = !box.value.trim();
  button.disabled = isEmpty && ["aim", "decision"].includes(question.kind) && !picked;
  const enter = isEmpty && !button.disabled && (picked ? "Choose" : question.enter);
  button.textContent = enter || "Send";
  button.classList.toggle("idle", isEmpty && !enter);
  const listed = items();
  for (const each of picks()) each.setAttribute("aria-pressed", listed.includes(each.dataset.add));
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
}

function offer(html) {
  list.innerHTML = html;
  list.hidden = !list.children.length;
  box.removeAttribute("aria-activedescendant");
}

async function hint() {
  const typed = box.value;
  const hints = await ask("hints", { typed });
  if (!hints || typed !== box.value) return;
  advice.textContent = hints.refusal ?? hints.advice;
  if (document.activeElement === box && !heldDraft()?.offered) offer(hints.options ?? "");
}

function show(text) {
  shownText = text;
  if (box.value !== text) box.value = text;
  clearTimeout(timer);
  offer("");
  if (!text) advice.textContent = "";
  fit();
}

function write(text, offered = false) {
  const before = held;
  held = save(held, text, question, offered);
  const isParted = held !== before;
  if (!text) held = newId();
  show(text);
  if (isParted) arrange();
  if (text) timer = setTimeout(hint, 60);
}

function unplayed(draft) {
  const item = $("#unplayed-item").content.firstElementChild.cloneNode(true);
  item.dataset.draft = draft.id;
  item.querySelector("b").textContent = draft.edit ? "Not saved:" : "Not played:";
  item.dataset.for = draft.question?.key ?? "";
  for (const words of item.querySelectorAll(".words")) words.textContent = draft.text;
  const asked = draft.question?.asked;
  item.querySelector("small").textContent = asked ? `Typed for “${asked}”` : "";
  return item;
}

/** Puts every draft in sight. With `resumes`, an empty box takes one that was typed for it. */
export function arrange(resumes = false) {
  if (!question.key) return;
  const fits = (draft) => !draft.question || draft.question.key === question.key;
  const own = heldDraft();
  if (own?.offered && !fits(own)) discard(held);
  const all = drafts();
  const waiting = resumes ? all.findLast((it) => it.question?.key === question.key) : null;
  const inBox = own && fits(own) ? own : waiting;
  held = inBox?.id ?? newId();
  if (box.value.trim() !== (inBox?.text ?? "").trim()) show(inBox?.text ?? "");
  const others = all.filter((draft) => ![held, editing].includes(draft.id) && !draft.offered);
  const listing = JSON.stringify(others);
  if (shelf.listing !== listing) shelf.replaceChildren(...others.map(unplayed));
  shelf.listing = listing;
}

export function setQuestion(next) {
  const [isFirst, isNew] = [!question.key, question.key !== next.key];
  question = next;
  if (isFirst) {
    box.disabled = false;
    held = drafts().findLast((draft) => !draft.question)?.id ?? held;
  }
  if (isNew) advice.textContent = "";
  box.placeholder = $(".asking").dataset.placeholder;
  arrange(isNew);
  fit();
}

export function setEditing(id) {
  editing = id;
  arrange();
}

/** `next` is the question that follows the line. */
export function played(sent, back, next) {
  held = notePlayed(sent, back, next, held);
}

/** What was in the box stays in sight above it. */
export function putInBox(id) {
  if (heldDraft()?.offered) discard(held);
  held = id;
  write(draftOf(id)?.text ?? "");
  arrange();
  box.focus();
}

/** For an answer that is a list: puts a name on it, in place of any like it, or takes it off. */
export function toggle({ add: name, oneOf }) {
  const isLike = (item) => item === name || (oneOf && item.toLowerCase().startsWith(`${oneOf} `));
  const others = items().filter((item) => !isLike(item));
  const isTappedOnly = heldDraft()?.offered ?? true;
  write((items().includes(name) ? others : [...others, name]).join(", "), isTappedOnly);
}

function complete(option) {
  write(option.dataset.line);
  clearTimeout(timer);
  box.focus();
}

function highlight(step) {
  const options = [...list.children];
  const now = options.findIndex((option) => option.getAttribute("aria-selected") === "true");
  const next = options.at(now < 0 ? Math.min(step, 0) : (now + step) % options.length);
  for (const option of options) option.setAttribute("aria-selected", option === next);
  box.setAttribute("aria-activedescendant", next.id);
  next.scrollIntoView({ block: "nearest" });
}

const mayRecall = () => !box.value || heldDraft()?.offered;

/** Steps back through the session's lines, and forward again to an empty box. */
async function recall(step) {
  const lines = (await ask("lines"))?.lines;
  if (lines && mayRecall()) {
    const place = Math.min(lines.indexOf(box.value) + step, lines.length - 1);
    write(lines[place] ?? "", true);
  }
}

box.addEventListener("input", () => {
  // Another tab may have played or added to the draft so lately that this one has not been told.
  const latest = heldDraft()?.text ?? "";
  const isBehind = shownText.trim() && latest.trim() !== shownText.trim();
  const adds = isBehind && box.value.startsWith(shownText);
  write(adds ? (latest + box.value.slice(shownText.length)).trimStart() : box.value);
});

box.addEventListener("keydown", (event) => {
  const chosen = list.querySelector("[aria-selected=true]");
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  // On a touch screen Return starts a line, and the button sends.
  const sends = event.ctrlKey || event.metaKey || (hasMouse.matches && !event.shiftKey);
  if (isEnter(event) && chosen) complete(chosen);
  else if (isEnter(event) && sends) event.repeat || button.click();
  else if (event.isComposing || event.shiftKey) return;
  else if (step && !list.hidden) highlight(step);
  else if (step && mayRecall()) recall(-step);
  else if (list.hidden) return;
  else if (event.key === "Tab") complete(chosen ?? list.firstElementChild);
  else if (event.key === "Escape") offer("");
  else return;
  event.preventDefault();
});

box.addEventListener("blur", () => offer(""));
// The box keeps the focus, or a phone's keyboard would close and move what is being tapped.
for (const each of [list, button]) each.addEventListener("mousedown", (e) => e.preventDefault());
list.addEventListener("click", (event) => {
  const option = event.target.closest("[role=option]");
  if (option) complete(option);
});
addEventListener("storage", () => arrange());
