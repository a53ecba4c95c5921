// What slides over the table: the oracle, tables, a place's moves, exports and the page editor.

import { ask, dataOf, request } from "./connection.js";
import { keep, kept } from "./drafts.js";

export const sheet = document.querySelector("#sheet");
export const hasMouse = matchMedia("(pointer: fine)");
const content = sheet.querySelector(".content");
const editor = document.querySelector("#editor");
const page = editor.querySelector("textarea");
let edit;

export async function openSheet(name, about = "", summary = "") {
  const data = await ask(`sheet/${name}?${new URLSearchParams({ about, summary })}`);
  if (!data) return;
  if (data.refusal) content.textContent = data.refusal;
  else content.innerHTML = data.html;
  sheet.showModal();
  // On a phone, focusing a field would raise the keyboard over the buttons.
  content.querySelector(hasMouse.matches ? "input, select, button" : "button")?.focus();
}

async function download(form) {
  const status = form.querySelector("[role=status]");
  status.textContent = "Writing…";
  const response = await request("download", Object.fromEntries(new FormData(form)));
  if (!response?.ok) {
    status.textContent = (await dataOf(response))?.refusal ?? "Regnal cannot be reached.";
    return;
  }
  const { name, warnings } = JSON.parse(response.headers.get("Regnal-Export"));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  status.textContent = [`Downloaded ${name}.`, ...warnings].join(" ");
}

sheet.addEventListener("submit", (event) => {
  event.preventDefault();
  download(event.target);
});
sheet.addEventListener("click", (event) => {
  if (event.target === sheet || event.target.closest(".close")) sheet.close();
});

/** An edit that was never saved or discarded comes back first. */
export function openEditor(fresh) {
  const unsaved = kept("edit");
  edit = unsaved ?? fresh;
  if (!edit) return;
  page.value = edit.text;
  const isStale = fresh && fresh.digest !== edit.digest;
  const stale = " The page has changed since, so copy what you want to keep and discard the rest.";
  const warning = `This is an edit that you have not saved.${isStale ? stale : ""}`;
  editor.querySelector("[role=alert]").textContent = unsaved ? warning : "";
  editor.showModal();
  page.focus();
  page.scrollTop = page.scrollHeight;
}

editor.addEventListener("cancel", () => {
  const reminder = "Your edit is not saved yet; Edit the page, under More, brings it back.";
  if (kept("edit")) document.querySelector("#refusal").textContent = reminder;
});
page.addEventListener("input", () => keep("edit", { ...edit, text: page.value }));
editor.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (event.submitter.value === "save") {
    const saved = await ask("page", { ...edit, text: page.value });
    if (!saved || saved.refusal) {
      const reason = saved?.refusal ?? "Regnal cannot be reached. Your edit is kept here.";
      editor.querySelector("[role=alert]").textContent = reason;
      return;
    }
  }
  keep("edit", null);
  editor.close();
});
