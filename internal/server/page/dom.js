// Builds elements. Users' text only ever goes into text nodes, so it stays text.

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} id
 * @returns {HTMLInputElement}
 */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} classes
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
export function element(name, classes, ...children) {
  const made = document.createElement(name);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/**
 * Isolates a user's text, so that it runs in its own direction.
 * @param {string} text
 * @returns {HTMLElement}
 */
export const own = (text) => element("bdi", "", text);

const RIGHT_TO_LEFT = /([\u0590-\u08FF\uFB1D-\uFEFC\u{1E800}-\u{1EFFF}]+(?: [\u0590-\u08FF\uFB1D-\uFEFC\u{1E800}-\u{1EFFF}]+)*)/u;

/**
 * Isolates the right-to-left words in a message, which would otherwise take its signs and numbers with them.
 * @param {string} message
 * @returns {HTMLElement}
 */
export const sentence = (message) => element("span", "", ...message.split(RIGHT_TO_LEFT).map((part, i) => (i % 2 === 1 ? own(part) : part)));

/**
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export const small = (...children) => element("small", "", ...children);

/**
 * @param {() => void} act
 * @param {...(Node | string)} children
 * @returns {HTMLButtonElement}
 */
export function button(act, ...children) {
  const made = element("button", "", ...children);
  made.addEventListener("click", act);
  return made;
}

/**
 * An item of a list, which is one button.
 * @param {() => void} act
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export const item = (act, ...children) => element("li", "", button(act, ...children));

/**
 * Writes a confidence as lexicon.Percent does, and so never as a certainty.
 * @param {number} confidence
 * @returns {string}
 */
export const percent = (confidence) => `${Math.min(Math.round(100 * confidence), 99)}%`;

/**
 * @param {number} n
 * @param {string} noun
 * @returns {string}
 */
export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/**
 * Shows one of the page's parts, and hides the others.
 * @param {"start" | "preview" | "lookup" | "bench" | "texts" | "describe"} name
 * @returns {void}
 */
export function showPart(name) {
  for (const part of document.querySelectorAll("[data-in]")) {
    part.classList.toggle("shown", Boolean(part.getAttribute("data-in")?.split(" ").includes(name)));
  }
  for (const link of document.querySelectorAll("#pages button")) link.ariaCurrent = link.id === `to-${name}` ? "page" : null;
}

/**
 * Shows what went wrong, or with no text hides that.
 * @param {unknown} problem
 * @returns {void}
 */
export function warn(problem) {
  const text = problem instanceof Error ? problem.message : String(problem);
  byId("alert-text").replaceChildren(sentence(text));
  byId("alert").hidden = text === "";
}

/**
 * Takes back a warning, unless another has taken its place.
 * @param {string} text
 * @returns {void}
 */
export function unwarn(text) {
  if (byId("alert-text").textContent === text) warn("");
}

/**
 * Asks for some lines of text. There are none if the user cancels.
 * @param {string} title
 * @param {string} help
 * @param {string} verb
 * @returns {Promise<string[]>}
 */
export async function askLines(title, help, verb) {
  const text = inputById("ask-text");
  byId("ask-title").textContent = title;
  byId("ask-help").textContent = help;
  byId("ask-yes").textContent = verb;
  text.value = "";
  if ((await answerOf("ask")) === "") return [];
  return text.value.split("\n").map((line) => line.trim()).filter((line) => line !== "");
}

/**
 * Shows a dialog, and returns the value of the button that closes it.
 * @param {string} id
 * @returns {Promise<string>}
 */
export function answerOf(id) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  dialog.showModal();
  // The close event comes a frame later, when keys that are meant for the grid may have been lost.
  return new Promise((resolve) => {
    dialog.oncancel = () => resolve("");
    dialog.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      resolve(event.submitter?.getAttribute("value") ?? "");
    };
  });
}
