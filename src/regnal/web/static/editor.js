// The editor for a session's page. An edit is kept by the browser until it is saved or discarded.

import { ask } from "./connection.js";
import { $ } from "./page.js";
import { forget, keep, kept } from "./store.js";

export const editor = $("#editor");
const page = editor.querySelector("textarea");
const alert = editor.querySelector("[role=alert]");
let edit;

/** Asks before writing is lost. `doubt` names the buttons to show in place of the usual ones. */
function warn(message, doubt = "") {
  alert.textContent = message;
  for (const row of editor.querySelectorAll("[data-doubt]"))
    row.hidden = row.dataset.doubt !== doubt;
  if (doubt) editor.querySelector("[data-doubt]:not([hidden]) button").focus();
}

/** An edit that was never saved or discarded comes back first. */
export function openEditor(fresh) {
  const unsaved = kept("edit");
  edit = unsaved ?? fresh;
  if (!edit) return;
  page.value = edit.text;
  editor.querySelector("h2").textContent = `The page of session ${edit.session}`;
  const isStale = fresh?.session === edit.session && fresh.digest !== edit.digest;
  const stale = " The page has changed since, so copy what you want to keep and discard the rest.";
  warn(unsaved ? `This is an edit that you have not saved.${isStale ? stale : ""}` : "");
  editor.showModal();
  page.focus();
  page.scrollTop = page.scrollHeight;
}

function close() {
  forget("edit");
  editor.close();
}

async function save(sure) {
  const saved = await ask("page", { ...edit, text: page.value, sure });
  if (!saved) warn("Regnal cannot be reached. Your edit is kept here.");
  else if (saved.doubt) warn(saved.doubt, "save");
  else if (saved.refusal) warn(saved.refusal);
  else close();
}

const BUTTONS = {
  save: () => save(false),
  "save anyway": () => save(true),
  discard: () => (kept("edit") ? warn("What you have changed will be lost.", "discard") : close()),
  "discard anyway": close,
  back: () => warn(""),
};

editor.addEventListener("submit", (event) => {
  event.preventDefault();
  BUTTONS[event.submitter.value]();
});
editor.addEventListener("cancel", () => {
  const reminder = "Your edit is not saved yet; Edit the page, under More, brings it back.";
  if (kept("edit")) $("#refusal").textContent = reminder;
});
page.addEventListener("input", () => {
  keep("edit", { ...edit, text: page.value });
  if (editor.querySelector("[data-doubt='']").hidden) warn("");
});
