// What the browser remembers of this campaign. All of its tabs share one copy.

const prefix = `${location.pathname} `;
const unstored = new Map(); // with storage full or turned off, it lasts as long as the tab

function attempt(work, otherwise) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

export function forget(name) {
  unstored.delete(name);
  attempt(() => localStorage.removeItem(prefix + name));
}

export function keep(name, value) {
  unstored.set(name, value);
  attempt(() => {
    localStorage.setItem(prefix + name, JSON.stringify(value));
    unstored.delete(name);
  });
}

export const kept = (name) =>
  unstored.get(name) ?? attempt(() => JSON.parse(localStorage.getItem(prefix + name)), null);

/** Every value whose name starts so. */
export function allKept(start) {
  const own = attempt(() => Object.keys(localStorage), []).filter((key) => key.startsWith(prefix));
  const names = new Set([...unstored.keys(), ...own.map((key) => key.slice(prefix.length))]);
  return [...names]
    .filter((name) => name.startsWith(start))
    .map(kept)
    .filter(Boolean);
}
