// Edits one paragraph where it stands. A change is a draft until the server has saved it, so it
// outlasts the editor, and stays in sight above the box if its paragraph is not.

import { arrange, setEditing } from "./answer.js";
import { ask } from "./connection.js";
import { discard, draftOf, drafts, newId, saveEdit } from "./drafts.js";
import { $, isEnter } from "./page.js";

export const editor = $("#editor-form").content.firstElementChild.cloneNode(true);
const [field, alert] = ["textarea", "[role=alert]"].map((it) => editor.querySelector(it));
const NOTE_LINE = /^%%((?:(?!%%).)*)%%$/;
let id = ""; // of the draft
let edit = null; // {session, key, original, sent}: `sent` has the texts that got no reply
let doubted = ""; // the button that must be pressed again

const button = (value) => editor.querySelector(`[value=${value}]`);
const lines = () => field.value.split("\n").map((line) => line.trim());

function show(message = "", doubt = "") {
  alert.textContent = message;
  doubted = doubt;
  const isPrivate = lines().every((line) => !line || NOTE_LINE.test(line));
  const isOpen = !edit.key.startsWith("front") && field.value.trim();
  button("private").hidden = !isOpen || isPrivate;
  button("public").hidden = !isOpen || !isPrivate;
  button("save").textContent = doubt === "save" ? "Delete it" : "Save";
  button("cancel").textContent = doubt === "cancel" ? "Discard my changes" : "Cancel";
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight + 2}px`;
}

/** Puts the editor into its paragraph, or closes it if that is gone. Call it after any redraw. */
export function placeEditor() {
  if (!edit) return;
  const within = $("#sheet[open] .page") ? $("#sheet") : $("#passages");
  const passage = within.querySelector(`[data-session="${edit.session}"][data-key="${edit.key}"]`);
  if (!passage) close();
  else if (editor.parentElement !== passage) {
    takeOut();
    passage.append(editor);
    passage.classList.add("editing");
    show(alert.textContent);
  }
}

function takeOut() {
  $(".editing")?.classList.remove("editing");
  editor.remove();
}

function close() {
  edit = null;
  takeOut();
  setEditing("");
}

export function openDraft(draft) {
  ({ id, edit } = draft);
  field.value = draft.text;
  alert.textContent = "";
  setEditing(id);
  placeEditor();
  if (!edit) return false;
  show();
  field.focus({ preventScroll: true });
  editor.scrollIntoView({ block: "nearest" });
  return true;
}

/** Returns the refusal, if the paragraph is no longer there. */
export async function editPassage({ dataset: { session, key } }) {
  const found = await ask(`page/${session}/${key}`);
  if (found?.text === undefined) return found?.refusal;
  const original = found.text;
  openDraft({ id: newId(), text: original, edit: { session, key, original, sent: [] } });
}

function keepDraft() {
  id = saveEdit(id, field.value, edit);
  setEditing(id);
}

function send(route, text, { session, key, isPrivate }, earlier = []) {
  return ask(`${route}/${session}`, { key, text, private: isPrivate, earlier });
}

/** Drops each draft that was saved after all. It saves none, since that could undo a later edit. */
export async function settleEdits() {
  const unsettled = drafts().filter((it) => it.edit?.sent[0] === it.text);
  for (const draft of unsettled) {
    if (!(await send("saved", draft.text, draft.edit))?.saved) continue;
    if (draftOf(draft.id)?.text === draft.text) discard(draft.id);
    if (draft.id === id && edit && field.value === draft.text) close();
  }
  if (unsettled.length) arrange();
}

async function save(isPrivate) {
  const [text, earlier] = [field.value, edit.sent];
  edit = { ...edit, isPrivate, sent: [text, ...earlier.filter((it) => it !== text)] };
  keepDraft();
  const [own, place] = [id, editor.parentElement];
  const reply = await send("page", text, edit, earlier);
  if (reply?.offers !== undefined && (draftOf(own)?.text ?? text) === text) {
    discard(own);
    if (own === id) close();
  } else if (own === id && edit) {
    if (reply?.refusal) edit.sent = earlier;
    keepDraft();
    show(reply ? reply.refusal : "Regnal cannot be reached. Your edit is kept here.");
  }
  return reply?.offers === undefined ? null : { offers: reply.offers, place };
}

/** Does what a button of the editor says. After a save, returns what is offered, and where. */
export async function press(value) {
  if (!edit) return;
  const isChanged = field.value !== edit.original;
  if (value === "public") {
    field.value = lines()
      .map((line) => line.replace(NOTE_LINE, "$1").trim())
      .join("\n");
    keepDraft();
    show("Once you save, readers will see this.");
  } else if (value === "cancel" && isChanged && doubted !== value) {
    show("What you have changed will be lost.", value);
  } else if (value === "cancel") {
    discard(id);
    close();
  } else if (!field.value.trim() && doubted !== value) {
    show("This deletes the paragraph, and Undo cannot bring it back.", value);
  } else return save(value === "private");
}

field.addEventListener("input", () => {
  keepDraft();
  show();
});
// Another tab may go on with this draft, or save it. Stale words here would then be saved twice.
addEventListener("storage", ({ key }) => {
  if (!edit || !key?.endsWith(`draft ${id}`)) return;
  const draft = draftOf(id);
  if (!draft) return close();
  edit = draft.edit;
  if (field.value !== draft.text) field.value = draft.text;
  show();
});
field.addEventListener("keydown", (event) => {
  if (isEnter(event) && (event.ctrlKey || event.metaKey)) editor.requestSubmit(button("save"));
  else if (event.key === "Escape") close();
  else return;
  event.preventDefault();
});
// The field keeps the focus, or a phone's keyboard would close and move what is being tapped.
editor.querySelector(".choices").addEventListener("mousedown", (event) => event.preventDefault());
