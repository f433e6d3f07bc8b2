const list = document.querySelector("main");
const cards = [...list.children];
const search = document.querySelector("input");
const order = document.querySelector("select");

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const card of cards) {
    const name = card.querySelector("h2").textContent.toLowerCase();
    card.hidden = !words.every((word) => name.includes(word));
  }
  const shown = cards.filter((card) => !card.hidden).length;
  document.querySelector("output").value = `${shown} of ${cards.length}`;
}

function sort() {
  const rank = (card) => Number(card.dataset[order.value] ?? Number.MAX_VALUE);
  list.append(...[...cards].sort((a, b) => rank(a) - rank(b)));
}

// A browser restores the controls without an event, so the page keeps their values itself.
function remember() {
  history.replaceState({ search: search.value, order: order.value }, "");
}

function restore() {
  search.value = history.state?.search ?? search.value;
  order.value = history.state?.order ?? order.value;
  filter();
  sort();
}

search.addEventListener("input", filter);
search.addEventListener("input", remember);
order.addEventListener("change", sort);
order.addEventListener("change", remember);
addEventListener("pageshow", restore);
restore();
