// Text that is not yet in the journal. A draft belongs to the question that it was typed for, and
// lasts until the server says that it was played, or the player discards it.
//
// A draft is {id, text, question, offered, edit, tab}. `offered` marks one that Regnal wrote, such
// as a suggestion, which may be dropped. A command has no question, since it can be given at any.
// `edit` names the paragraph that it would replace, and `tab` is the open tab that wrote it.

import { allKept, forget, keep, kept } from "./store.js";

const LONGEST_SENT = 200_000; // the server plays nothing longer, so there is nothing to ask it

export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const TAB = newId();
export const draftOf = (id) => kept(`draft ${id}`);
export const discard = (id) => forget(`draft ${id}`);
export const drafts = () => allKept("draft ").sort((a, b) => a.at - b.at);
export const isCommand = (text) => /^\s*[/?]/.test(text);

/** Returns the draft's id, which is new if the text would otherwise erase another tab's. */
function store(id, text, details) {
  const old = draftOf(id);
  const isTheirs = old?.tab && old.tab !== TAB && !old.offered;
  if (isTheirs && !text.startsWith(old.text)) return store(newId(), text, details);
  const tab = isTheirs ? old.tab : TAB;
  if (text.trim()) keep(`draft ${id}`, { id, text, ...details, tab, at: Date.now() });
  else discard(id);
  return id;
}

export const save = (id, text, { key, text: asked }, offered = false) =>
  store(id, text, { question: isCommand(text) ? null : { key, asked }, offered });

export function saveEdit(id, text, edit) {
  const isUntouched = text === edit.original && !edit.sent.length;
  return store(id, isUntouched ? "" : text, { question: { key: "edit" }, edit });
}

addEventListener("pagehide", () => {
  for (const draft of drafts().filter((it) => it.tab === TAB)) {
    keep(`draft ${draft.id}`, { ...draft, tab: null });
  }
});

/** Lines that were sent and whose fate is not known, by any tab or only by this one. */
export const unsettled = (onlyOwn) => allKept("sent ").filter((it) => !onlyOwn || it.tab === TAB);

/** Noted before the line leaves, since the tab may not live to see the reply. */
export function noteSent(line, position, draft) {
  const name = `sent ${position.version} ${line}`;
  const first = kept(name); // if this is a retry
  const id = first?.id ?? newId();
  const sent = { name, id, line, position, draft: draft ?? first?.draft, tab: TAB };
  if (line.length <= LONGEST_SENT) keep(name, sent);
  return sent;
}

export const noteUnplayed = (sent) => forget(sent.name);

/**
 * Takes a played line out of its draft, and makes a draft of what the server offers back.
 * Returns the id that belongs in the box. Its ids are derived, so a second call adds no draft.
 */
export function notePlayed(sent, back, question, held) {
  const source = kept(sent.name)?.draft;
  if (!kept(sent.name)) return held;
  forget(sent.name);
  const draft = source && draftOf(source.id);
  if (draft?.text.startsWith(source.text)) {
    discard(draft.id);
    save(`${draft.id}+`, draft.text.slice(source.text.length).trimStart(), question);
    if (held === draft.id) held += "+";
  }
  if (!back.text) return held;

  const own = draftOf(held);
  const isProse = own?.question?.key === question.key && !own.offered && question.kind === "story";
  const joins = isProse && !isCommand(back.text) && !back.offered;
  if (isProse && back.offered) return held;
  if (joins || own?.offered) discard(held);
  const id = `back ${sent.position.version}`;
  save(id, joins ? `${back.text}\n\n${own.text}` : back.text, question, back.offered);
  return isProse && !joins ? held : id;
}
