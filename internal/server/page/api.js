// Talks to the server.

/** The server answered, and said no. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{error: string} & Fields} answer
   */
  constructor(status, answer) {
    super(answer.error);
    this.status = status;
    this.answer = answer;
  }
}

/**
 * Sends a GET or, with a body, a POST.
 * @param {string} path
 * @param {BodyInit} [body]
 * @returns {Promise<Response>}
 */
export async function send(path, body) {
  // The token stays in the address, so that a reload and a second tab have it too.
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  /** @type {Record<string, string>} */
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(`api/${path}`, { method: body === undefined ? "GET" : "POST", headers, body }).catch(() => {
    throw new Error("The server does not answer. Is flexion serve still running?");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  throw new Refusal(response.status, answer);
}

/**
 * @template Answer
 * @param {string} path
 * @param {object} request
 * @returns {Promise<Answer>}
 */
export async function post(path, request) {
  return (await send(path, JSON.stringify(request))).json();
}

/**
 * Saves an export as a file.
 * @param {URLSearchParams} query
 * @returns {Promise<void>}
 */
export async function download(query) {
  const response = await send(`export?${query}`);
  const [, encoded, plain] = /filename\*=utf-8''(.*)|filename="?([^"]*)/.exec(response.headers.get("Content-Disposition") ?? "") ?? [];
  save(await response.blob(), encoded ? decodeURIComponent(encoded) : plain);
}

/**
 * @param {Blob} content
 * @param {string} name
 * @returns {void}
 */
export function save(content, name) {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(content);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
