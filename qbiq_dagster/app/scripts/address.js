// The address bar, which holds all that says what is being looked at.

export const query = () => new URLSearchParams(location.search);

export function go(address, { replace = false } = {}) {
  const isSame = new URL(address, location).href === location.href;
  history[replace || isSame ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

// This query with some values changed, or taken out where they are empty.
export function withQuery(values, path = location.pathname) {
  const all = Object.entries({ ...Object.fromEntries(query()), ...values }).filter(([, value]) => value && String(value));
  return path + (all.length ? `?${new URLSearchParams(all)}`.replaceAll("%2C", ",") : "");
}

export const listed = (name) => query().get(name)?.split(",") ?? [];

export function followLinks() {
  addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href^='/']:not([target], [download])");
    if (!anchor || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(anchor.getAttribute("href"));
  });
}
