// Text that is not yet in the journal, kept by the browser under the campaign's address.

const key = (name) => `${location.pathname} ${name}`;

export function keep(name, value) {
  try {
    if (value) localStorage.setItem(key(name), JSON.stringify(value));
    else localStorage.removeItem(key(name));
  } catch {
    // With storage full or turned off, the text is still in its box.
  }
}

export function kept(name) {
  try {
    return JSON.parse(localStorage.getItem(key(name)));
  } catch {
    return null;
  }
}
