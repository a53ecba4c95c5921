// The text box: its draft, its completions and the line of advice beneath it.

import { ask } from "./connection.js";
import { keep, kept } from "./drafts.js";

export const box = document.querySelector("#answer");
const list = document.querySelector("#completions");
const advice = document.querySelector("#advice");
const button = document.querySelector("#enter");
let question = { enter: "", how: "" };
let timer;

const items = () => box.value.split(/, */).filter(Boolean);

function fit() {
  // Passing has a button of its own, or one tap too many through the rivals' actions would pass.
  button.disabled = !box.value && question.kind === "aim";
  const enter = !box.value && !button.disabled && question.enter;
  button.textContent = enter || "Send";
  button.classList.toggle("idle", !box.value && !enter);
  for (const each of document.querySelectorAll("[data-add]")) {
    each.ariaPressed = String(items().includes(each.dataset.add));
  }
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
  offer(hints.options ?? "");
}

export function write(text) {
  box.value = text;
  keep("answer", text);
  clearTimeout(timer);
  offer("");
  fit();
}

export function setQuestion(next) {
  question = next;
  advice.textContent = next.how;
  box.placeholder = next.placeholder;
  fit();
}

/** For an answer that is a list: puts a name on it, or takes it off. */
export function toggle(name) {
  const others = items().filter((item) => item !== name);
  write((items().includes(name) ? others : [...others, name]).join(", "));
}

function complete(option) {
  write(option.dataset.line);
  box.focus();
}

function highlight(step) {
  const options = [...list.children];
  const now = options.findIndex((option) => option.ariaSelected === "true");
  const next = options.at(now < 0 ? Math.min(step, 0) : (now + step) % options.length);
  for (const option of options) option.ariaSelected = String(option === next);
  box.setAttribute("aria-activedescendant", next.id);
  next.scrollIntoView({ block: "nearest" });
}

box.addEventListener("input", () => {
  write(box.value);
  if (box.value) timer = setTimeout(hint, 60);
  else advice.textContent = question.how;
});

box.addEventListener("keydown", (event) => {
  if (event.isComposing || event.shiftKey) return;
  const chosen = list.querySelector("[aria-selected=true]");
  if (event.key === "Enter" && chosen) complete(chosen);
  else if (event.key === "Enter") event.repeat || box.form.requestSubmit();
  else if (list.hidden) return;
  else if (event.key === "Tab") complete(chosen ?? list.firstElementChild);
  else if (event.key === "ArrowDown") highlight(1);
  else if (event.key === "ArrowUp") highlight(-1);
  else if (event.key === "Escape") offer("");
  else return;
  event.preventDefault();
});

box.addEventListener("blur", () => offer(""));
list.addEventListener("mousedown", (event) => event.preventDefault()); // the box keeps the focus
list.addEventListener("click", (event) => {
  const option = event.target.closest("[role=option]");
  if (option) complete(option);
});

write(kept("answer") ?? "");
