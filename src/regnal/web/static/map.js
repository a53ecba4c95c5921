// The map is drawn by the server for the width of its frame, so that its letters never shrink.

import { ask } from "./connection.js";
import { $, made, showTab } from "./page.js";
import { openSheet } from "./sheets.js";

const SMALLEST_TARGET = 44;
const main = $("#map");
const drawn = new WeakMap();
const replies = new WeakMap();
let digest = "";
let lit = [];

const enlargerOf = (frame) => frame.closest(".atlas")?.querySelector(".enlarge input");

/** What the server said of the map in that frame. */
export const mapIn = (frame) => replies.get(frame);

function light(frame) {
  const places = [...frame.querySelectorAll("[data-place]")];
  for (const place of places) place.classList.toggle("lit", lit.includes(place.dataset.place));
  const boxes = [...frame.querySelectorAll(".lit")].map((it) => it.getBoundingClientRect());
  frame.classList.toggle("dimmed", boxes.length > 0);
  if (!boxes.length || !frame.matches(".glimpse")) return;
  // A glimpse is centred on them all if they fit, and otherwise on the first.
  const view = frame.getBoundingClientRect();
  const middle = (it) => [it.x + it.width / 2, it.y + it.height / 2];
  const centres = boxes.map(middle);
  const mean = [0, 1].map((axis) => centres.reduce((sum, it) => sum + it[axis], 0) / boxes.length);
  const fits = ([x, y]) =>
    Math.abs(x - mean[0]) < view.width / 2 - 30 && Math.abs(y - mean[1]) < view.height / 2 - 10;
  const [x, y] = centres.every(fits) ? mean : centres[0];
  frame.scrollBy(x - middle(view)[0], y - middle(view)[1]);
}

/** Lights the places of an option or, given none, those of the whole decision. */
export function lightPlaces(option) {
  const concerned = option ?? $(".option[aria-pressed=true]") ?? $(".glimpse");
  lit = JSON.parse(concerned?.dataset.places ?? "[]");
  for (const frame of document.querySelectorAll(".map")) light(frame);
}

async function draw(frame) {
  const room = enlargerOf(frame)?.checked || frame.matches(".glimpse") ? 0 : frame.clientWidth;
  const wanted = `${digest} ${room}`;
  if (!frame.clientWidth || drawn.get(frame) === wanted) return;
  drawn.set(frame, wanted);
  frame.setAttribute("aria-busy", true);
  const reply = await ask(`map?room=${room}`);
  if (drawn.get(frame) !== wanted) return;
  frame.setAttribute("aria-busy", false);
  if (reply?.svg === undefined) return drawn.delete(frame);
  replies.set(frame, reply);
  frame.innerHTML = reply.svg;
  const unpinned = reply.unpinned?.length ? `Not pinned yet: ${reply.unpinned.join(", ")}.` : "";
  const remark = enlargerOf(frame) && (reply.problem || unpinned);
  if (remark) frame.append(made("p", { textContent: remark }));
  for (const place of frame.querySelectorAll("[data-place]")) {
    place.classList.toggle("yours", reply.yours.includes(place.dataset.place));
    if (frame.matches(".glimpse")) continue;
    place.setAttribute("role", "button");
    place.setAttribute("tabindex", "0");
  }
  const fullWidth = frame.querySelector("svg:not(.pinned)")?.viewBox.baseVal.width;
  frame.classList.toggle("whole", room > 0 && fullWidth <= room);
  light(frame);
  // The pinning sheet narrows a tall picture, so that all of it is in sight.
  const { width, height } = frame.querySelector("image") ?? {};
  if (width) frame.style.setProperty("--shape", width.baseVal.value / height.baseVal.value);
  if (room && frame.clientWidth < room) await draw(frame);
}

export function drawMaps(next = digest) {
  digest = next;
  document.body.classList.toggle("has-map", Boolean(digest));
  return Promise.all([...document.querySelectorAll(".map")].map(draw));
}

/** Where the places are too small to aim at, a tap enlarges the map around it. */
export async function tapPlace(place) {
  const name = place.dataset.place;
  if (place.getBoundingClientRect().height >= SMALLEST_TARGET) return openSheet("name", name);
  enlargerOf(main).checked = true;
  showTab("map");
  await draw(main);
  const enlarged = main.querySelector(`[data-place="${CSS.escape(name)}"]`);
  enlarged?.scrollIntoView({ block: "center", inline: "center" });
  enlarged?.focus();
}

document.addEventListener("keydown", (event) => {
  if (!event.target.dataset?.place || (event.key !== "Enter" && event.key !== " ")) return;
  event.preventDefault();
  event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
});
for (const kind of ["pointerover", "pointerleave", "focusin"]) {
  $("#question").addEventListener(kind, (event) =>
    lightPlaces(event.target.closest("[data-places]")),
  );
}
document.addEventListener("change", async ({ target }) => {
  if (!target.matches(".enlarge input")) return;
  const frame = target.closest(".atlas").querySelector(".map");
  await draw(frame);
  frame.scrollLeft = (frame.scrollWidth - frame.clientWidth) / 2;
});
const resizes = new ResizeObserver(() => drawMaps());
for (const frame of [main, $("#book"), $("#sheet .content")]) resizes.observe(frame);
