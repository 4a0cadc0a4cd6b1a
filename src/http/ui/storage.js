// Values that outlast a reload.

/** A browser that blocks storage throws on any use of it. The value then lasts as long as the page. */
function stored(storageName, key) {
  let value = null;
  try {
    value = window[storageName].getItem(key);
  } catch {}
  return {
    get: () => value,
    set(newValue) {
      value = newValue;
      try {
        if (value === null) window[storageName].removeItem(key);
        else window[storageName].setItem(key, value);
      } catch {}
    },
  };
}

export const chosenLanguage = stored("localStorage", "mingbai.language");
/** A secret, so it goes when the tab closes. */
export const token = stored("sessionStorage", "mingbai.token");
