// What slides over the game: the oracle, tables, a name's sheet, sessions, search and downloads.

import { ask, dataOf, request } from "./connection.js";
import { drafts, newId, save } from "./drafts.js";
import { keepTyping } from "./forms.js";
import { linkNames } from "./names.js";
import { $, hasMouse, made } from "./page.js";

const ORACLE = { key: "oracle", text: "Ask the oracle" };
export const sheet = $("#sheet");
const content = sheet.querySelector(".content");
const back = sheet.querySelector(".back");
let trail = []; // the sheets that led to this one
export let wondering = ""; // the id of the oracle's draft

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
  if (!history.state?.sheet) history.pushState({ sheet: true }, "");
  if (name === "oracle") {
    const draft = drafts().findLast((it) => it.question?.key === ORACLE.key);
    wondering = draft?.id ?? newId();
    $("#wondering").value = draft?.text ?? "";
  }
  for (const form of content.querySelectorAll(".lines")) keepTyping(form, `${name} ${about}`);
  sheet.dispatchEvent(new Event("drawn"));
  // On a phone, focusing a field would raise the keyboard over the buttons.
  const wantsField = hasMouse.matches || (name === "search" && !about);
  (
    (wantsField &&
      content.querySelector("input:not([type]), [type=search], select:not(#ending)")) ||
    content
  ).focus();
  content.scrollTop = 0;
  content.querySelector(".found")?.scrollIntoView({ block: "center" });
  // A long campaign's history is slow to read, and the moves should not wait for it.
  for (const part of content.querySelectorAll("[data-load]")) load(part, part.dataset.load, about);
}

export const reopenSheet = () => sheet.open && openSheet(...trail.pop());

const statusOf = (form) => form.querySelector("[role=status]");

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
  if (event.target.id === "wondering") wondering = save(wondering, event.target.value, ORACLE);
});
sheet.addEventListener("click", ({ target, x, y }) => {
  const { left, right, top, bottom } = sheet.getBoundingClientRect();
  const isOutside = target === sheet && (x < left || x > right || y < top || y > bottom);
  if (isOutside || target.closest(".close")) sheet.close();
});
export function goBack() {
  trail.pop();
  return trail.length ? reopenSheet() : sheet.close();
}

// An open sheet has one entry in the browser's history, so that Back closes it. A sheet that is
// closed in another way leaves its entry behind, and Back then passes over that.
addEventListener("popstate", () => {
  if (history.state?.sheet) return;
  if (sheet.open) goBack();
  else history.back();
});
