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

const statusOf = (form) => form.querySelector("[role=status]");
const made = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Returns the reply to the form's export, or shows why there is none.
async function exported(form, route) {
  statusOf(form).textContent = "Writing…";
  const fields = Object.fromEntries(new FormData(form));
  const response = await request(route, { ...fields, previously: "previously" in fields });
  if (response?.ok) return response;
  statusOf(form).textContent = (await dataOf(response))?.refusal ?? "Regnal cannot be reached.";
}

export async function download(form) {
  const response = await exported(form, "download");
  if (!response) return;
  const { name, warnings } = JSON.parse(response.headers.get("Regnal-Export"));
  made("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
  statusOf(form).textContent = [`Downloaded ${name}.`, ...warnings].join(" ");
}

export async function copy(form) {
  const post = await (await exported(form, "copy"))?.json();
  if (post) putOnClipboard(post, statusOf(form));
}

// navigator.clipboard is missing over plain HTTP, which is how a phone reaches Regnal.
function putOnClipboard(post, status) {
  const fill = (event) => {
    for (const type of ["text/html", "text/plain"]) event.clipboardData.setData(type, post.html);
    event.preventDefault();
  };
  getSelection().selectAllChildren(status); // Safari copies only when something is selected
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!isCopied) {
    // The tap was too long ago for the browser to allow it.
    const onclick = () => putOnClipboard(post, status);
    status.replaceChildren(made("button", { type: "button", textContent: "Copy now", onclick }));
    return;
  }
  const links = Object.entries(post.pictures).map(([name, data]) =>
    made("a", { href: `data:;base64,${data}`, download: name, textContent: name }),
  );
  const advice = links.length ? "A blog takes pictures as files, so save and upload these:" : "";
  status.textContent = ["Copied. Paste it into a new post.", ...post.warnings, advice].join(" ");
  status.append(...links);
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
