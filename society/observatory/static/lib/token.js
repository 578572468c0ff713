// The token leaves the address bar at once, so that a copied address or a slide gives nothing away.
// Storage belongs to this port alone. Without it, the server's cookie still lets the page read.

const NAME = "society.token";

const linked = new URLSearchParams(location.search).get("token");
if (linked) {
  sessionStorage.setItem(NAME, linked);
  history.replaceState(null, "", `/${location.hash}`);
}

let token = sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);

/** @returns {Record<string, string>} */
export function credentials() {
  return token ? { Authorization: `Bearer ${token}` } : {};
}

/** So that a new tab is the operator's too. */
export function rememberToken() {
  if (token) localStorage.setItem(NAME, token);
}

/** After a refusal. Another tab may have been opened with a newer link. */
export function tryAnotherToken() {
  const remembered = localStorage.getItem(NAME);
  token = token && remembered !== token ? remembered : token ? null : sessionStorage.getItem(NAME);
}
