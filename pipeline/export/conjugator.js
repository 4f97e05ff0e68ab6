// Searches the conjugator's words by the start of a lemma or a gloss, or by any whole form.
(() => {
  const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
  const count = /** @type {HTMLElement} */ (document.getElementById("count"));

  /**
   * Drops letter case and marks, which are hard to type on a phone.
   * @param {string | null} text
   * @returns {string}
   */
  const plain = (text) => (text ?? "").normalize("NFD").replace(/\p{Mn}/gu, "").toLowerCase().trim();

  const words = [...document.querySelectorAll("details")].map((element) => ({
    element,
    heading: " " + plain(element.children[0].textContent),
    forms: [...element.querySelectorAll("td bdi")].map((form) => ({ form, text: plain(form.textContent) })),
  }));

  search.hidden = false;
  search.addEventListener("input", () => {
    const wanted = plain(search.value);
    for (const { element, heading, forms } of words) {
      forms.forEach(({ form, text }) => form.classList.toggle("found", text === wanted));
      element.hidden = !heading.includes(" " + wanted) && !forms.some(({ text }) => text === wanted);
    }
    const shown = words.filter(({ element }) => !element.hidden);
    const few = 3;
    shown.forEach(({ element }) => (element.open = wanted !== "" && shown.length <= few));
    count.textContent = shown.length === 0 ? "No word has that form." : "";
  });
})();
