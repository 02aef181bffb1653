// What has been typed but not sent. It is kept in this browser, through reloads and other pages.

const readers = new Map();

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(`draft ${key}`));
  } catch {
    return null; // storage is switched off, or holds something else
  }
}

export function store(key, value) {
  try {
    if (value === null) localStorage.removeItem(`draft ${key}`);
    else localStorage.setItem(`draft ${key}`, JSON.stringify(value));
  } catch {
    // With no storage the form still works, until it is left.
  }
}

/** An object for a page to change as it likes. It comes back as it was left. */
export function draft(key, initial) {
  const value = { ...initial, ...stored(key) };
  readers.set(key, () => value);
  return value;
}

/** An input, select or textarea that comes back as it was left. Never use it for a key. */
export function kept(key, control) {
  const initial = control.value;
  control.value = stored(key) ?? initial;
  if (control.selectedIndex < 0) control.value = initial;
  readers.set(key, () => (control.value === initial ? null : control.value));
  return control;
}

/** Drop every draft whose key begins so, once its form has been sent. */
export function discard(prefix) {
  for (const key of [...readers.keys()].filter((each) => each.startsWith(prefix))) {
    readers.delete(key);
    store(key, null);
  }
}

function storeAll() {
  for (const [key, read] of readers) store(key, read());
}

export function leavePage() {
  storeAll();
  readers.clear();
}

addEventListener("pagehide", storeAll);
addEventListener("input", storeAll);
