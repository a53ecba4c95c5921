// What each control does. A button only types a line, or opens something to read.

import { arrange, box, fit, heldDraft, putInBox, toggle } from "./answer.js";
import { ask } from "./connection.js";
import { discard, draftOf, isCommand } from "./drafts.js";
import { editor, openEditor } from "./editor.js";
import { play, refresh, shown, sitDown, watch, whileBusy } from "./game.js";
import { readFrom } from "./journal.js";
import { lightPlaces, tapPlace } from "./map.js";
import { $, hasMouse, isEnter, showTab } from "./page.js";
import { copy, download, goBack, ORACLE, openSheet, reopenSheet, sheet } from "./sheets.js";
import { isByTouch, isSecondTap } from "./taps.js";

const EARLIER = 150; // passages
const tallest = new Map(); // the window's height, by its width
let isAnswering = false;
const draftAt = (element) => draftOf(element.closest("[data-draft]").dataset.draft);

/** A line for the question on the screen is dropped while that one is being answered. */
async function answer(work) {
  sheet.close();
  if (isAnswering) return;
  isAnswering = true;
  const asked = shown;
  await whileBusy(() => work(asked));
  isAnswering = false;
}

const send = (line, draft) => answer((asked) => play(line, draft, asked));

/** Where the story is open, as in a turn's scenes, what has been written goes in first. */
function sendAfterStory(line) {
  const draft = heldDraft();
  if (!draft || draft.offered || isCommand(draft.text)) return send(line);
  answer(async (asked) => {
    const isWritten = await play(draft.text, draft, asked);
    if (isWritten && shown.question.key === asked.question.key) await play(line);
  });
}

/** With no pointer to hover, the first tap shows an option on the map, and Choose takes it. */
function pickOption(line, option, event) {
  if (!isByTouch(event)) return send(line);
  for (const each of document.querySelectorAll(".option")) {
    each.setAttribute("aria-pressed", each === option);
  }
  lightPlaces(option);
  fit();
}

function askOracle(odds) {
  const draft = draftOf(ORACLE.key);
  send(draft ? `? ${odds}: ${draft.text}` : `? ${odds}`, draft);
}

/** Plays a line from a sheet. If it is refused, the sheet stays as it is, with what was typed. */
function playOnSheet(line, isDone = false) {
  whileBusy(async () => {
    const label = document.activeElement.getAttribute("aria-label");
    const scrolled = $("#sheet .content").scrollTop;
    if (!(await play(line))) $("#sheet .refusal")?.replaceChildren($("#refusal").textContent);
    else if (isDone) sheet.close();
    else if (sheet.open) {
      await reopenSheet();
      $(`#sheet [aria-label="${CSS.escape(label)}"]`)?.focus();
      $("#sheet .content").scrollTop = scrolled; // so that the button stays under the finger
    }
  });
}

const ownerOf = (control) => control.closest("[data-who]").dataset.who;
const purpose = () => ($("#purpose").value.trim() ? `; ${$("#purpose").value}` : "");

function tryStat(stat, button) {
  const [kind, bonus] = [$("#kind")?.value ?? "", $("#bonus").value];
  playOnSheet(`/try ${ownerOf(button)} ${kind}${stat}${bonus}${purpose()}`, true);
}

// By the name of a control's data attribute. Each is given its value, the control and the click.
const ACTIONS = {
  send: (line) => send(line),
  move: (line) => send(`${line} ${$("#ending")?.value ?? ""}`.trim()),
  afterStory: sendAfterStory,
  option: pickOption,
  odds: askOracle,
  onSheet: (line) => playOnSheet(line),
  try: tryStat,
  mark: (change, button) => playOnSheet(`/mark ${ownerOf(button)} ${change}${purpose()}`),
  undo: () => whileBusy(() => play("/undo")),
  add: (name, _, event) => {
    toggle(name);
    if (event.detail && hasMouse.matches) box.focus(); // so that Enter sends the list
  },
  place: (_, place) => tapPlace(place),
  name: (name) => openSheet("name", name),
  sheet: (name, { dataset }) => openSheet(name, dataset.about, dataset.found),
  back: goBack,
  tab: showTab,
  toQuestion: () => {
    showTab("journal");
    readFrom($("#question"));
  },
  earlier: () => whileBusy(() => refresh(EARLIER)),
  resume: () => whileBusy(sitDown),
  edit: async (session) => {
    const page = await ask(`page/${session}`);
    if (page?.digest) openEditor(page);
  },
  toBox: (_, button) => putInBox(draftAt(button).id),
  toJournal: (_, button) => send(`/say ${draftAt(button).text}`, draftAt(button)),
  discard: (_, button) => {
    discard(draftAt(button).id);
    arrange();
  },
};

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a[data-name], [role=button]");
  if (!control) return;
  const action = Object.keys(control.dataset).find((name) => name in ACTIONS);
  const isStray = isSecondTap(event) && action !== "undo" && action !== "mark";
  if (action || isStray) event.preventDefault();
  if (action && !isStray) ACTIONS[action](control.dataset[action], control, event);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form === box.form) {
    const picked = $(".option[aria-pressed=true]")?.dataset.option ?? "";
    send(box.value.trim() ? box.value : picked, heldDraft());
  } else if (form.matches(".search")) openSheet("search", form.elements.words.value);
  else if (event.submitter?.name === "copy") copy(form);
  else if (form.matches(".download")) download(form);
  else if (form.matches(".dice")) playOnSheet(`/roll ${form.elements.dice.value}`, true);
  else if (form.matches(".set-numbers")) {
    playOnSheet(`/sheet ${ownerOf(form)}; ${form.elements.numbers.value}`);
  }
});

sheet.addEventListener("keydown", (event) => {
  if (event.target.id !== "wondering" || !isEnter(event) || !hasMouse.matches) return;
  event.preventDefault();
  askOracle("even");
});
sheet.addEventListener("close", () => arrange());
box.addEventListener("input", () => $("#refusal").replaceChildren());
editor.addEventListener("close", () => whileBusy(() => refresh().then(reopenSheet)));
document.addEventListener("visibilitychange", watch);
setInterval(watch, 2000);

/** Safari lays its keyboard over the page instead of making the page shorter. */
function fitToWindow() {
  const { width, height, scale } = visualViewport;
  if (scale > 1.01) return;
  tallest.set(width, Math.max(height, tallest.get(width) ?? 0));
  // A phone on its side is low too, but only a keyboard takes away height at the same width.
  const isLow = height < Math.min(520, Math.max(260, 0.75 * tallest.get(width)));
  document.body.style.setProperty("--height", `${height}px`);
  document.body.classList.toggle("short", isLow);
  showTab(document.body.dataset.tab);
  scrollTo(0, 0);
}
visualViewport.addEventListener("resize", fitToWindow);
fitToWindow();

box.enterKeyHint = hasMouse.matches ? "send" : "enter";
await whileBusy(sitDown);
if (hasMouse.matches && !editor.open) box.focus();
