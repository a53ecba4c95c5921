// A tap is answered so fast that the second of a double tap would land on the next question.
// It is told by time and place, since iOS never counts `click.detail` up.

const QUICK = 300; // milliseconds
const NEAR = 24; // pixels
let last = { timeStamp: -Infinity };
let pointer = "mouse"; // Safari calls every click a mouse's, so the press before it is asked

document.addEventListener("pointerdown", (event) => {
  pointer = event.pointerType;
});

export const isByTouch = (event) => event.detail > 0 && pointer === "touch";

export function isSecondTap(event) {
  const isNear = Math.hypot(event.x - last.x, event.y - last.y) < NEAR;
  const isQuick = event.timeStamp - last.timeStamp < QUICK;
  last = event;
  return isByTouch(event) ? isNear && isQuick : event.detail > 1;
}
