// What slides over the game: the oracle, tables, a name's sheet, sessions, search and downloads.

import { ask, dataOf, request } from "./connection.js";
import { draftOf, save } from "./drafts.js";
import { linkNames } from "./names.js";
import { $, hasMouse } from "./page.js";

export const ORACLE = { key: "oracle", text: "Ask the oracle" }; // and the id of its draft
export const sheet = $("#sheet");
const content = sheet.querySelector(".content");
const back = sheet.querySelector(".back");
let trail = []; // the sheets that led to this one

async function load(into, name, about, found = "") {
  into.setAttribute("aria-busy", true);
  const data = await ask(`sheet/${name}?${new URLSearchParams({ about, found })}`);
  if (data?.refusal) into.textContent = data.refusal;
  else if (data) into.innerHTML = data.html;
  for (const part of into.querySelectorAll(".linked")) linkNames(part);
  into.setAttribute("aria-busy", false);
  return data;
}

export async function openSheet(name, about = "", found = "") {
  if (!(await load(content, name, about, found))) return;
  trail = [...(sheet.open ? trail : []).filter(([was]) => was !== "search" || name !== was)];
  trail.push([name, about, found]);
  back.hidden = trail.length < 2;
  sheet.dataset.kind = name;
  if (!sheet.open) sheet.showModal();
  if (name === "oracle") $("#wondering").value = draftOf(ORACLE.key)?.text ?? "";
  // On a phone, focusing a field would raise the keyboard over the buttons.
  const wantsField = hasMouse.matches || (name === "search" && !about);
  ((wantsField && content.querySelector("input, select:not(#ending)")) || content).focus();
  content.scrollTop = 0;
  content.querySelector(".found")?.scrollIntoView({ block: "center" });
  // A long campaign's history is slow to read, and the moves should not wait for it.
  for (const part of content.querySelectorAll("[data-load]")) load(part, part.dataset.load, about);
}

export const reopenSheet = () => sheet.open && openSheet(...trail.pop());

export async function download(form) {
  const status = form.querySelector("[role=status]");
  status.textContent = "Writing…";
  const fields = Object.fromEntries(new FormData(form));
  const response = await request("download", { ...fields, previously: "previously" in fields });
  if (!response?.ok) {
    status.textContent = (await dataOf(response))?.refusal ?? "Regnal cannot be reached.";
    return;
  }
  const { name, warnings } = JSON.parse(response.headers.get("Regnal-Export"));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  status.textContent = [`Downloaded ${name}.`, ...warnings].join(" ");
}

sheet.addEventListener("input", (event) => {
  if (event.target.id === "wondering") save(ORACLE.key, event.target.value, ORACLE);
});
sheet.addEventListener("click", (event) => {
  if (event.target === sheet || event.target.closest(".close")) sheet.close();
});
export function goBack() {
  trail.pop();
  reopenSheet();
}
