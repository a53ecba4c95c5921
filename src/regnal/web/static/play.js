// Sends lines and shows what comes back. Every button only types a line; the server draws the rest.

import { box, setQuestion, toggle, write } from "./answer.js";
import { ask } from "./connection.js";
import { drawMaps, tapPlace } from "./map.js";
import { hasMouse, openEditor, openSheet, sheet } from "./sheets.js";

const LONG_LINE = 80; // such as a paragraph after /say
const $ = (selector) => document.querySelector(selector);
const [main, book, passages] = [$("main"), $("#book"), $("#passages")];
const drawn = new WeakMap();
const tapped = new Set(); // lines that an undo need not give back, since nobody wrote them
const tallest = new Map(); // the window's height, by its width
let offered = "";
let shown = {};
let lastTap = { timeStamp: -Infinity };

function fill(element, html) {
  if (drawn.get(element) === html) return;
  drawn.set(element, html);
  element.innerHTML = html;
  element.scrollTop = 0;
}

function drawJournal(journal) {
  const old = new Map([...passages.children].map((element) => [element.dataset.key, element]));
  const keys = new Set(journal.map(([key]) => key));
  for (const [key, element] of old) if (!keys.has(key)) element.remove();
  let previous = null;
  for (const [key, html] of journal) {
    const element = old.get(key) ?? document.createElement("div");
    if (!old.has(key)) {
      element.dataset.key = key;
      element.className = old.size ? "new" : "";
      if (previous) previous.after(element);
      else passages.prepend(element);
    }
    fill(element, html);
    previous = element;
  }
  $("#earlier").hidden = keys.has("1");
}

function draw(view) {
  shown = view;
  $("h1").textContent = view.title;
  document.title = `${view.title} · Regnal`;
  for (const [id, html] of Object.entries(view.parts)) fill(document.getElementById(id), html);
  drawJournal(view.journal);
  drawMaps(view.map);
  setQuestion(view.question);
}

async function showRemarks(html) {
  $("#remarks").innerHTML = html;
  if ($("#remarks .map")) await drawMaps(shown.map);
  book.scrollTop = 0; // the book is laid out from its end
  const hidden = book.getBoundingClientRect().top - $("#remarks").getBoundingClientRect().top;
  if (hidden > 0) book.scrollTop = -hidden;
}

function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of document.querySelectorAll("button[data-tab]")) {
    tab.ariaPressed = String(tab.dataset.tab === name);
  }
}

/** Takes out what was sent, and puts in what is offered back. The player's other words stay. */
function refill(line, isTyped, prefill, kind) {
  let rest = isTyped && box.value.startsWith(line) ? box.value.slice(line.length) : box.value;
  if (!isTyped) tapped.add(line);
  let fresh = line === "/undo" && tapped.has(prefill) ? "" : prefill;
  const isProse = (kind === "story" && !/^[/?]/.test(fresh)) || fresh.length > LONG_LINE;
  const isStory = line === "/undo" && isProse;
  if (rest === offered) rest = "";
  else if (rest && line === "/undo" && !isStory) fresh = "";
  // Story that an undo gave back is written nowhere else, so it is never taken out again.
  offered = isStory || rest ? "" : fresh;
  const text = [fresh, rest].filter(Boolean).join("\n\n");
  if (text !== box.value) write(text);
}

async function send(line, isTyped) {
  if (main.ariaBusy === "true" || !shown.version) return;
  main.ariaBusy = "true";
  const reply = await ask("line", { line, version: shown.version });
  main.ariaBusy = "false";
  if (!reply) return;
  $("#refusal").textContent = reply.refusal ?? "";
  if (!reply.refusal) refill(line, isTyped, reply.prefill ?? "", reply.view?.question.kind);
  if (reply.view) draw(reply.view);
  if (reply.quit) location.assign("/campaigns");
  if (reply.refusal || reply.quit) return;
  showTab("journal");
  showRemarks(reply.remarks);
  if (reply.edit) openEditor(reply.edit);
  else if (hasMouse.matches && !sheet.open) box.focus();
}

async function refresh(length = "") {
  const before = shown;
  const reply = await ask(`view?length=${length}`);
  if (reply?.view && shown === before) draw(reply.view);
}

async function watch() {
  if (document.hidden || main.ariaBusy === "true") return;
  const now = await ask("stamp", null, 8);
  // Text written for one question must not be quietly pointed at the next.
  const isSafe = !box.value || now?.version === shown.version;
  if (now) drawMaps(); // in case one was asked for while the connection was lost
  if (now && !shown.version) sitDown();
  else if (now && now.stamp !== shown.stamp && isSafe && !sheet.open) refresh();
}

async function sitDown() {
  const reply = await ask("open", {});
  $("#refusal").textContent = reply?.refusal ?? "";
  if (reply?.view) {
    draw(reply.view);
    showRemarks(reply.remarks);
    openEditor(null);
  }
  main.ariaBusy = "false";
}

/** The first tap is answered so fast that a second would land on the next question's button. */
function isSecondTap(event) {
  const isNear = Math.hypot(event.x - lastTap.x, event.y - lastTap.y) < 24;
  const isQuick = event.pointerType === "touch" && event.timeStamp - lastTap.timeStamp < 300;
  lastTap = event;
  return event.detail > 1 || (isNear && isQuick);
}

function act(element) {
  const data = element.dataset;
  if ("send" in data) {
    const words = data.with ? ` ${document.getElementById(data.with).value}` : "";
    sheet.close();
    send((data.send + words).trim(), false);
  } else if (data.add) toggle(data.add);
  else if (data.place) tapPlace(element);
  else if (data.moves) openSheet("moves", data.moves);
  else if (data.sheet) openSheet(data.sheet);
  else if (data.tab) showTab(data.tab);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, [data-place]");
  if (target && isSecondTap(event)) event.preventDefault();
  else if (target) act(target);
});
sheet.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches("input[data-send]"))
    return;
  event.preventDefault();
  act(event.target);
});
box.form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(box.value, true);
});
box.addEventListener("input", () => $("#refusal").replaceChildren());
$("#earlier").addEventListener("click", () => refresh(shown.journal.length + 150));
$("#resume").addEventListener("click", sitDown);
$("#editor").addEventListener("close", () => refresh());
document.addEventListener("visibilitychange", watch);
setInterval(watch, 2000);

/** Safari lays its keyboard over the page instead of making the page shorter. */
function fitToKeyboard() {
  const { width, height, scale } = visualViewport;
  if (scale > 1.01) return;
  tallest.set(width, Math.max(height, tallest.get(width) ?? 0));
  // A phone on its side is low too, but only a keyboard takes away height at the same width.
  const isLow = height < Math.min(520, Math.max(260, 0.75 * tallest.get(width)));
  document.body.style.setProperty("--height", `${height}px`);
  document.body.classList.toggle("short", isLow);
  scrollTo(0, 0);
}
visualViewport.addEventListener("resize", fitToKeyboard);
fitToKeyboard();

await sitDown();
if (hasMouse.matches && !$("#editor").open) box.focus();
