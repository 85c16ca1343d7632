/**
 * Requests to the lab, each with the token. A refusal becomes an Error that carries the server's message.
 *
 * The token is kept in localStorage, which belongs to one port. A cookie would go to every server on the host.
 */

const TOKEN_KEY = "pondlife-token";
const UNAUTHORISED = 401;
const UNAUTHORISED_SOCKET = 4401;

/** Tells of "locked", when the lab does not take this browser's token, and "invited", when another tab gets one. */
export const access = new EventTarget();
addEventListener("storage", ({ key }) => key === TOKEN_KEY && access.dispatchEvent(new Event("invited")));

const storedToken = () => localStorage.getItem(TOKEN_KEY) ?? "";

/** Take the token out of the address, and keep it if it is right: a wrong link must not lock the owner out. */
export async function takeToken() {
  const address = new URL(location.href);
  const offered = address.searchParams.get("token");
  if (offered === null) return;
  address.searchParams.delete("token");
  history.replaceState(history.state, "", address);
  if ((await send("declarations", offered, { method: "HEAD" })).ok) localStorage.setItem(TOKEN_KEY, offered);
}

/**
 * @param {string} path
 * @param {string} token
 * @param {RequestInit} options
 */
function send(path, token, options) {
  const headers = { Authorization: `Bearer ${encodeURIComponent(token)}` };
  return fetch(`/api/${path}`, { ...options, headers }).catch(() => {
    throw new Error("The lab is not answering. Is it still running?");
  });
}

/**
 * @param {string} path after /api/
 * @param {BodyInit} [body] makes it a POST
 */
export async function request(path, body) {
  const response = await send(path, storedToken(), body === undefined ? {} : { method: "POST", body });
  if (response.status === UNAUTHORISED) access.dispatchEvent(new Event("locked"));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} path after /api/
 * @param {Record<string, string>} query
 */
export function openSocket(path, query) {
  const search = new URLSearchParams({ ...query, token: storedToken() }); // a page cannot give a socket headers
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/api/${path}?${search}`);
  socket.addEventListener("close", ({ code }) => {
    if (code === UNAUTHORISED_SOCKET) access.dispatchEvent(new Event("locked"));
  });
  return socket;
}

/**
 * @param {string} path
 * @param {BodyInit} [body]
 * @returns {Promise<any>}
 */
export async function json(path, body) {
  const answer = await (await request(path, body)).json();
  if (answer?.type === "reply" && answer.error) throw new Error(answer.error);
  return answer;
}

/**
 * Save what the server makes under the name that it suggests. Resolves to its notes on what the file leaves out.
 * @param {string} path
 * @returns {Promise<string[]>}
 */
export async function download(path) {
  const response = await request(path);
  const about = response.headers.get("Pondlife-File");
  if (!about) throw new Error((await response.json()).error);
  const { name, notes } = JSON.parse(about);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return notes;
}
