// The map is drawn by the server for the width of its frame, so that its letters never shrink.

import { ask } from "./connection.js";
import { openSheet } from "./sheets.js";

const SMALLEST_TARGET = 44;
const main = document.querySelector("#map");
const enlarge = document.querySelector(".enlarge input");
const drawn = new WeakMap();
let digest = "";

async function draw(frame) {
  const room = frame === main && enlarge.checked ? 0 : frame.clientWidth;
  const wanted = `${digest} ${room}`;
  if (!frame.clientWidth || drawn.get(frame) === wanted) return;
  drawn.set(frame, wanted);
  frame.ariaBusy = "true";
  const reply = await ask(`map?room=${room}`);
  if (drawn.get(frame) !== wanted) return;
  frame.ariaBusy = "false";
  if (reply?.svg === undefined) return drawn.delete(frame);
  frame.innerHTML = reply.svg;
  for (const place of frame.querySelectorAll("[data-place]")) {
    place.setAttribute("role", "button");
    place.setAttribute("tabindex", "0");
  }
  const fullWidth = frame.firstChild?.viewBox.baseVal.width;
  frame.classList.toggle("whole", room > 0 && fullWidth <= room);
}

export function drawMaps(next = digest) {
  digest = next;
  document.body.classList.toggle("has-map", Boolean(digest));
  return Promise.all([...document.querySelectorAll(".map")].map(draw));
}

/** Where the places are too small to aim at, a tap enlarges the map around it. */
export async function tapPlace(place) {
  const name = place.dataset.place;
  if (place.getBoundingClientRect().height < SMALLEST_TARGET) {
    enlarge.checked = true;
    document.querySelector("button[data-tab=map]").click();
    await draw(main);
    const enlarged = main.querySelector(`[data-place="${CSS.escape(name)}"]`);
    enlarged?.scrollIntoView({ block: "center", inline: "center" });
    enlarged?.focus();
  } else openSheet("place", name, place.querySelector("title").textContent);
}

document.addEventListener("keydown", (event) => {
  if (!event.target.dataset?.place || (event.key !== "Enter" && event.key !== " ")) return;
  event.preventDefault();
  tapPlace(event.target);
});
enlarge.addEventListener("change", async () => {
  await draw(main);
  main.scrollLeft = (main.scrollWidth - main.clientWidth) / 2;
});
const resizes = new ResizeObserver(() => drawMaps());
for (const frame of [main, document.querySelector("#remarks")]) resizes.observe(frame);
