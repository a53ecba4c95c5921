// The sheet in which places are pinned on the player's own picture, moved and linked.

import { ask } from "./connection.js";
import { mapIn } from "./map.js";
import { $, made } from "./page.js";

const SVG = "http://www.w3.org/2000/svg";
export const chosenPin = () => $(".pinning .chosen")?.dataset.place;
export const spot = () => $(".pinning form").elements.pin.value;

export function unchoose() {
  $(".pinning .chosen")?.classList.remove("chosen");
  $(".pinning .spot")?.remove();
  $(".pinning")?.setAttribute("data-step", "idle");
}

/** Returns the line that the tap stands for, if it is the second of two. */
export function tapPin(pin) {
  const [first, name] = [chosenPin(), pin.dataset.place];
  unchoose();
  if (first === name) return;
  if (first) {
    const isLinked = new Map(mapIn(pin.closest(".map")).neighbours).get(first).includes(name);
    return `/place ${first}; ; ${isLinked ? "-" : ""}${name}`;
  }
  pin.classList.add("chosen");
  $(".pinning").dataset.step = "chosen";
}

/** Returns the line that moves the chosen pin. With none chosen, asks which place is there. */
export function tapPicture(picture, { clientX, clientY }) {
  const { x, y, width, height } = picture.getBoundingClientRect();
  const shares = [(clientX - x) / width, (clientY - y) / height];
  const [across, down] = shares.map((share) => Math.min(Math.max(share, 0), 1));
  const at = [across, down].map((share) => (100 * share).toFixed(1)).join(", ");
  const moving = chosenPin();
  unchoose();
  if (moving) return `/pin ${moving}; ${at}`;

  const mark = document.createElementNS(SVG, "circle");
  const [cx, cy] = [across * picture.width.baseVal.value, down * picture.height.baseVal.value];
  for (const pair of Object.entries({ cx, cy, r: 11, class: "spot" })) mark.setAttribute(...pair);
  picture.parentElement.append(mark);
  const buttons = mapIn(picture.closest(".map")).unpinned.map((name) => {
    const button = made("button", { type: "button", textContent: name });
    button.dataset.pinHere = name;
    return button;
  });
  $("#unpinned").replaceChildren(...buttons);
  $(".pinning form").elements.pin.value = at;
  $(".pinning").dataset.step = "new";
  mark.scrollIntoView({ block: "nearest" });
}

/** Sends the chosen file. Returns its name in the campaign's folder as `file`, or a refusal. */
export async function upload({ files: [file], dataset }) {
  if (file.size >= Number(dataset.largest)) return { refusal: dataset.tooLarge };
  return (await ask("own-map", file)) ?? { refusal: "Regnal cannot be reached." };
}
