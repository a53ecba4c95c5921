// What each control does. A button only types a line, or opens something to read.

import { arrange, box, fit, heldDraft, putInBox, toggle } from "./answer.js";
import { discard, draftOf, isCommand } from "./drafts.js";
import { editor, editPassage, openDraft, placeEditor, press } from "./editor.js";
import { nameRefusal, playForm } from "./forms.js";
import { play, refresh, shown, sitDown, watch, whileBusy } from "./game.js";
import { readFrom } from "./journal.js";
import { drawMaps, lightPlaces, tapPlace } from "./map.js";
import { $, hasMouse, isEnter, showTab } from "./page.js";
import { chosenPin, spot, tapPicture, tapPin, unchoose, upload } from "./pinning.js";
import { copy, download, goBack, openSheet, reopenSheet, sheet, wondering } from "./sheets.js";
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
  const draft = draftOf(wondering);
  send(draft ? `? ${odds}: ${draft.text}` : `? ${odds}`, draft);
}

const refuseOnSheet = (reason) => $("#sheet .refusal")?.replaceChildren(reason);

/** Returns whether it was played. If not, the sheet says why, and keeps what was typed. */
async function playFromSheet(line) {
  const isPlayed = await play(line);
  const reason = $("#refusal").textContent || "Regnal cannot be reached.";
  refuseOnSheet(isPlayed ? "" : reason);
  return isPlayed;
}

function playOnSheet(line, isDone = false) {
  whileBusy(async () => {
    const label = document.activeElement.getAttribute("aria-label");
    const scrolled = $("#sheet .content").scrollTop;
    if (!(await playFromSheet(line))) return;
    if (isDone) sheet.close();
    else if (sheet.open) {
      await reopenSheet();
      $(`#sheet [aria-label="${CSS.escape(label)}"]`)?.focus();
      $("#sheet .content").scrollTop = scrolled; // so that the button stays under the finger
    }
  });
}

async function submitForm(form) {
  if (!form.checkVisibility()) return;
  const refusal = await nameRefusal(form);
  if (refusal) return refuseOnSheet(refusal);
  if (!(await playForm(form, playFromSheet))) return;
  if (!form.closest(".pinning")) return sheet.close();
  form.elements.name.defaultValue = form.elements.name.value = form.elements.was.value = "";
  unchoose();
}

function playOnMap(line) {
  if (line) whileBusy(async () => (await playFromSheet(line)) && unchoose());
}

async function choosePicture(input) {
  const { file, refusal } = await upload(input);
  input.value = "";
  if (!file) refuseOnSheet(refusal);
  else if (await playFromSheet(`/picture ${file}`)) await reopenSheet();
}

async function openEditor(passage) {
  const refusal = await editPassage(passage);
  if (refusal) await redraw();
  if (refusal) $("#refusal").textContent = refusal;
}

async function resumeEdit(draft) {
  if (openDraft(draft)) return;
  await openSheet("session", draft.edit.session);
  if (openDraft(draft)) return;
  sheet.close();
  $("#refusal").textContent =
    "That paragraph has changed meanwhile. Copy your words into it, or add them to the journal.";
}

/** Shows the page as it is now, and keeps the reader's place in a session's sheet. */
async function redraw() {
  const scrolled = $("#sheet .content").scrollTop;
  await refresh();
  await reopenSheet();
  $("#sheet .content").scrollTop = scrolled;
}

async function pressInEditor(value) {
  const saved = await press(value);
  if (!saved) return;
  const index = [...(saved.place.parentElement?.children ?? [])].indexOf(saved.place);
  await redraw();
  const page = $("#sheet[open] .page") ?? $("#passages");
  $(".corrections")?.remove();
  (page.children[index] ?? page.lastElementChild)?.insertAdjacentHTML("beforeend", saved.offers);
  $(".corrections")?.scrollIntoView({ block: "nearest" });
}

function correct(line, button) {
  whileBusy(async () => {
    if (line && !(await play(line))) return button.replaceWith($("#refusal").textContent);
    const offers = button.closest(".corrections");
    button.remove();
    if (!line || offers.querySelectorAll("button").length < 2) offers.remove();
  });
}

const ownerOf = (control) => control.closest("[data-who]").dataset.who;
const purpose = () => ($("#purpose").value.trim() ? `; ${$("#purpose").value}` : "");

function tryStat(stat, button) {
  const [kind, bonus] = [$("#kind")?.value ?? "", $("#bonus").value];
  const target = $("#against").value.trim() && ` vs ${$("#against").value}`;
  playOnSheet(`/try ${ownerOf(button)} ${kind}${stat}${bonus}${target}${purpose()}`, true);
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
  add: (_, button, event) => {
    toggle(button.dataset);
    if (event.detail && hasMouse.matches) box.focus(); // so that Enter sends the list
  },
  place: (_, place) => (place.closest(".pinning") ? playOnMap(tapPin(place)) : tapPlace(place)),
  pinHere: (name) => playOnMap(`/pin ${name}; ${spot()}`),
  unpin: () => playOnMap(`/pin ${chosenPin()}; off`),
  changePin: () => openSheet("place", chosenPin()),
  unchoose,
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
  edit: (_, button) => whileBusy(() => openEditor(button.parentElement)),
  toEditor: (_, button) => whileBusy(() => resumeEdit(draftAt(button))),
  correct,
  toBox: (_, button) => putInBox(draftAt(button).id),
  toJournal: (_, button) => send(`/say ${draftAt(button).text}`, draftAt(button)),
  discard: (_, button) => {
    discard(draftAt(button).id);
    arrange();
  },
};

/** A tap that is on no control may be on the player's picture, or on a paragraph. */
function tapElsewhere(event) {
  const passage = event.target.closest(".page > [data-key]:not([data-key=''])");
  const isReading = event.target.closest("a, summary, form, .corrections");
  if (event.target.matches(".pinning image")) playOnMap(tapPicture(event.target, event));
  else if (passage && !isReading && getSelection().isCollapsed) {
    whileBusy(() => openEditor(passage));
  }
}

document.addEventListener("click", (event) => {
  const control = event.target.closest("button, a[data-name], [role=button]");
  const isSecond = isSecondTap(event);
  if (!control) return isSecond || tapElsewhere(event);
  const action = Object.keys(control.dataset).find((name) => name in ACTIONS);
  const isStray = isSecond && action !== "undo" && action !== "mark";
  if (action || isStray) event.preventDefault();
  if (action && !isStray) ACTIONS[action](control.dataset[action], control, event);
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form === box.form) {
    const picked = $(".option[aria-pressed=true]")?.dataset.option ?? "";
    send(box.value.trim() ? box.value : picked, heldDraft());
  } else if (form === editor) whileBusy(() => pressInEditor(event.submitter.value));
  else if (form.matches(".lines")) whileBusy(() => submitForm(form));
  else if (form.matches(".search")) openSheet("search", form.elements.words.value);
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
sheet.addEventListener("change", ({ target }) => {
  if (target.files?.length) whileBusy(() => choosePicture(target));
});
for (const kind of ["drawn", "close"]) {
  sheet.addEventListener(kind, () => {
    placeEditor();
    drawMaps();
    arrange();
  });
}
box.addEventListener("input", () => $("#refusal").replaceChildren());
sheet.addEventListener("input", ({ target }) => target.closest(".lines") && refuseOnSheet(""));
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
if (hasMouse.matches) box.focus();
