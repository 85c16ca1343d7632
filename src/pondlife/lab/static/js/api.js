/** Requests over HTTP. A refusal becomes an Error that carries the server's message. */

/**
 * @param {string} path after /api/
 * @param {BodyInit} [body] makes it a POST
 */
export async function request(path, body) {
  const response = await fetch(`/api/${path}`, body === undefined ? {} : { method: "POST", body }).catch(() => {
    throw new Error("The lab is not answering. Is it still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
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
