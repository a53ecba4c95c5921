// Text that is not yet in the journal. A tab keeps its own, and the latest outlives the tab.

const key = (name) => `${location.pathname} ${name}`;

export function keep(name, value) {
  try {
    const own = sessionStorage.getItem(key(name));
    for (const storage of [sessionStorage, localStorage]) {
      if (value) storage.setItem(key(name), JSON.stringify(value));
      else if (storage.getItem(key(name)) === own) storage.removeItem(key(name));
    }
  } catch {
    // With storage full or turned off, the text is still in its box.
  }
}

export function kept(name) {
  try {
    const value = JSON.parse(sessionStorage.getItem(key(name)) ?? localStorage.getItem(key(name)));
    keep(name, value);
    return value;
  } catch {
    return null;
  }
}
