// Turns a form into typed lines, and keeps what is typed in one until it has been played.
// templates/forms.html says how a form names its lines.

import { ask } from "./connection.js";
import { forget, keep, kept } from "./store.js";

const fieldsOf = (part) => [...part.querySelectorAll("input, select")];

function isChanged(field) {
  if (field.matches("option")) return field.selected && !field.defaultSelected;
  if (field.matches("select")) return isChanged(field.selectedOptions[0]);
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  return field.value !== field.defaultValue;
}

/** Of checkboxes, only those that have changed are listed, with - before one that is cleared. */
function typedIn(form, name) {
  const fields = fieldsOf(form).filter((field) => field.name === name);
  if (fields[0]?.type !== "checkbox") return fields[0]?.value.trim() || fields[0]?.dataset.empty;
  return fields
    .filter(isChanged)
    .map((box) => (box.checked ? box.value : `-${box.value}`))
    .join(", ");
}

/** So that a second try, after a refusal further down, does not play this part again. */
function notePlayed(form, part) {
  const menu = part.closest("select");
  for (const field of menu ? [menu] : fieldsOf(part)) {
    for (const option of field.options ?? []) option.defaultSelected = option.selected;
    if (field.type === "checkbox") field.defaultChecked = field.checked;
    else if (!field.options) field.defaultValue = field.value;
  }
  if (form.elements.was) form.elements.was.value = form.elements.name.value;
}

/** Returns why a form for something new cannot have the name that is typed in it, if so. */
export async function nameRefusal(form) {
  const kind = form.querySelector("[data-new]")?.dataset.new;
  const { name, was } = form.elements;
  if (!kind) return;
  if (!name.value.trim()) return "It needs a name.";
  if (name.value === was.value) return; // this form has just made it
  return (await ask(`unused/${kind}?${new URLSearchParams({ name: name.value })}`))?.refusal;
}

/** Plays the form's lines in order, with `play`. Returns whether all were played. */
export async function playForm(form, play) {
  for (const part of form.querySelectorAll("[data-line]")) {
    const changed = part.matches("option") ? isChanged(part) : fieldsOf(part).some(isChanged);
    const line = part.dataset.line.replace(/\{(\w+)\}/g, (_, name) => typedIn(form, name) ?? "");
    if (!changed && (!("always" in part.dataset) || part.played === line)) continue;
    if (!(await play(line))) return false;
    part.played = line;
    notePlayed(form, part);
  }
  forget(`form ${form.dataset.kept}`);
  return true;
}

/** Puts back what was typed in this form before, and keeps what is typed from now on. */
export function keepTyping(form, name) {
  const notice = form.querySelector(".restored");
  form.dataset.kept = name;
  for (const [field, value] of kept(`form ${name}`) ?? []) {
    if (!form.elements[field]) continue;
    form.elements[field].value = value;
    form.elements[field].closest("details")?.setAttribute("open", "");
    notice?.removeAttribute("hidden");
  }
  form.addEventListener("reset", () => {
    forget(`form ${name}`);
    notice.hidden = true;
  });
  form.addEventListener("input", () => {
    const typed = fieldsOf(form).filter((field) => field.type === "text" && isChanged(field));
    keep(
      `form ${name}`,
      typed.map((field) => [field.name, field.value]),
    );
  });
}
