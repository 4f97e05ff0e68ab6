// Searches the conjugator's words by the start of a lemma or a gloss, or by any whole form, and opens the word that a link names.
(() => {
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const none = /** @type {HTMLElement} */ (document.getElementById("none"));

  /**
   * Drops letter case and marks, which are hard to type on a phone.
   * @param {string | null} text
   * @returns {string}
   */
  const plain = (text) => (text ?? "").normalize("NFD").replace(/\p{Mn}/gu, "").toLowerCase().trim();

  /** @type {(cell: Element) => string[]} */
  const formsIn = (cell) => plain((cell.querySelector("i") ?? cell).textContent).split(" / ");

  /** @type {{element: HTMLDetailsElement, heading: string, text: string}[] | undefined} It waits for the first search. */
  let words;

  search.hidden = false;
  search.addEventListener("input", () => {
    const wanted = plain(search.value);
    words ??= [...document.querySelectorAll("details")].map((element) => ({
      element,
      heading: ` ${plain(element.children[0].textContent)}`,
      text: plain(element.textContent),
    }));
    document.querySelectorAll(".found").forEach((cell) => cell.classList.remove("found"));
    for (const { element, heading, text } of words) {
      const cells = wanted && text.includes(wanted) ? [...element.querySelectorAll("td")].filter((cell) => formsIn(cell).includes(wanted)) : [];
      cells.forEach((cell) => cell.classList.add("found"));
      element.hidden = !heading.includes(` ${wanted}`) && cells.length === 0;
    }
    const shown = words.filter(({ element }) => !element.hidden);
    const few = 3;
    shown.forEach(({ element }) => (element.open = wanted !== "" && shown.length <= few));
    none.hidden = shown.length > 0;
  });

  const openLinked = () => document.querySelector("details:target")?.setAttribute("open", "");
  addEventListener("hashchange", openLinked);
  addEventListener("load", openLinked);
})();
