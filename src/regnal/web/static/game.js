// Sends lines and shows what comes back. The server draws all that is particular to the game.

import { box, played, setQuestion } from "./answer.js";
import { ask } from "./connection.js";
import { noteSent, noteUnplayed, unsettled } from "./drafts.js";
import { editor, placeEditor, settleEdits } from "./editor.js";
import { drawJournal, firstUnread, keepPlace, readFrom, showFirstOption } from "./journal.js";
import { drawMaps, lightPlaces } from "./map.js";
import { linkNames, setNames } from "./names.js";
import { $, fill, hasMouse, showTab } from "./page.js";
import { openSheet, sheet } from "./sheets.js";

const [main, remarks, card, refusal] = ["main", "#remarks", "#question", "#refusal"].map($);
let queue = Promise.resolve();
let waiting = 0;
let length = 0; // of the journal, while earlier pages are being read
export let shown = {};

/** Requests that change the view go one at a time, so that their replies are drawn in order. */
export function whileBusy(work) {
  waiting += 1;
  main.setAttribute("aria-busy", true);
  queue = queue
    .then(() => work())
    .catch(reportError)
    .then(() => main.setAttribute("aria-busy", --waiting > 0));
  return queue;
}

/** Returns the passages that are new. */
function draw(view) {
  const isNewQuestion = Boolean(shown.question) && view.question.key !== shown.question.key;
  shown = view;
  $("h1").textContent = view.title;
  document.title = `${view.title} · Regnal`;
  const areNamesNew = setNames(view.names);
  for (const [id, html] of Object.entries(view.parts)) {
    const part = document.getElementById(id);
    if ((fill(part, html) || areNamesNew) && part.closest("main")) linkNames(part);
  }
  const added = drawJournal(view.journal);
  if (areNamesNew) linkNames($("#passages"));
  placeEditor();
  card.classList.toggle("follows-passage", isNewQuestion && added.length > 0);
  lightPlaces();
  drawMaps(view.map);
  $("#reminder").textContent = $(".asked h2")?.textContent ?? "What next?";
  setQuestion(view.question);
  return added;
}

/** Every request for a view also asks what became of the lines whose replies were lost. */
async function exchange(path, body, sent) {
  // A tab that only looks on leaves the others' lines to them, or two would mend one draft at once.
  const asked = unsettled(path === "view").filter((each) => each.name !== sent?.name);
  const lines = asked.map(({ id, line, position }) => ({ id, line, position }));
  const reply = await ask(path, { ...body, unsettled: lines });
  if (sent && reply?.refusal && !reply.failed) noteUnplayed(sent);
  if (!reply?.view) return reply;
  asked.forEach((each, at) => {
    const fate = reply.fates[at];
    if (fate?.played) played(each, fate, reply.view.question);
    else if (fate) noteUnplayed(each);
  });
  if (reply.fate?.played) played(sent, reply.fate, reply.view.question);
  return reply;
}

async function showRemarks(html) {
  remarks.innerHTML = html;
  linkNames(remarks);
  if (remarks.querySelector(".map")) await drawMaps();
}

/**
 * Call it through whileBusy. `draft` holds the player's words in the line, and the last argument
 * is the view that the line answers. Returns whether it was played.
 */
export async function play(line, draft, { position, question } = shown) {
  if (!position) return false;
  const sent = noteSent(line, position, draft && { id: draft.id, text: draft.text });
  const body = { id: sent.id, line, position, typed: Boolean(draft) };
  const reply = await exchange("line", body, sent);
  if (!reply) return false;
  refusal.textContent = reply.refusal ?? "";
  if (reply.quit) {
    played(sent, {}, question);
    location.assign("/campaigns");
  }
  if (!reply.view) return false;
  length = 0;
  if (!reply.sheet) showTab("journal");
  const read = `${line} ${card.textContent}`;
  const added = draw(reply.view);
  await showRemarks(reply.remarks);
  // A new decision comes before the bookkeeping of its turn, which the remarks sum up.
  const isDecision = reply.view.question.kind === "decision" && question.kind !== "decision";
  const unread = isDecision ? null : firstUnread(added, read, reply.summary);
  const isSame = reply.view.question.key === question.key && !added.length;
  if (isSame && question.kind === "argument") keepPlace();
  else readFrom(unread ?? (reply.remarks ? remarks : card));
  if (reply.sheet) await openSheet(...reply.sheet);
  else if (hasMouse.matches && !sheet.open) box.focus();
  else if (reply.view.question.key !== question.key) box.blur(); // the keyboard would hide it
  return !reply.refusal;
}

export async function refresh(more = 0) {
  if (more) length = shown.journal.length + more;
  const reply = await exchange("view", { length });
  if (!reply?.view) return;
  await settleEdits();
  const hasMoved = reply.view.position.version !== shown.position.version;
  const added = draw(reply.view);
  if (hasMoved) {
    await showRemarks("");
    readFrom(added[0] ?? card);
  } else if (!more) keepPlace();
}

export async function sitDown() {
  const reply = await exchange("open", {});
  refusal.textContent = reply?.refusal ?? "";
  if (!reply?.view) return;
  draw(reply.view);
  await showRemarks(reply.remarks);
  readFrom(reply.remarks ? remarks : card);
  showFirstOption();
  await settleEdits();
}

/** Follows play in another tab, and the page in an editor. */
export async function watch() {
  if (document.hidden || waiting) return;
  const now = await ask("stamp", null, 8);
  if (!now || waiting) return;
  drawMaps(); // in case one was asked for while the connection was lost
  if (!shown.position) return whileBusy(sitDown);
  // The question is not changed under a player who is writing.
  const hasWords = box.value || document.activeElement.form === editor;
  const isWriting = hasWords && now.version !== shown.position.version && !unsettled(true).length;
  if (now.stamp !== shown.stamp && !isWriting && !sheet.open) whileBusy(refresh);
}
