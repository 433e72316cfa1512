// Keeps the inbox current without disturbing the owner, and gives each action a key.

const POLL_MS = 2000;
const list = document.getElementById("cards");
const served = new WeakMap(); // an element's HTML as the server sent it
const answered = new WeakSet(); // cards whose request the server has answered: they may take a new form
let latestRequest = 0;

const box = (card) => card.querySelector("textarea");
const isEdited = (card) => box(card).value !== box(card).defaultValue;
const hasFocus = (card) => card.contains(document.activeElement);
const isInUse = (card) => isEdited(card) || hasFocus(card);
const liveParts = (root) => root.querySelectorAll("[data-live], .item");

function remember(root) {
  for (const element of liveParts(root)) served.set(element, element.outerHTML);
}

async function refresh() {
  const request = ++latestRequest;
  const query = new URLSearchParams(location.search);
  for (const card of list.children) if (isInUse(card)) query.append("keep", card.dataset.chat);
  const html = await fetch(`/inbox/live?${query}`)
    .then((response) => response.ok && response.text())
    .catch(() => false);
  if (request !== latestRequest) return;
  document.getElementById("offline").hidden = Boolean(html);
  if (html) merge(new DOMParser().parseFromString(html, "text/html"));
}

function merge(fresh) {
  remember(fresh);
  const tops = new Map([...list.children].map((card) => [card, card.offsetTop]));
  for (const part of fresh.querySelectorAll("[data-live]")) {
    const old = document.getElementById(part.id);
    if (served.get(old) !== served.get(part)) old.replaceWith(part);
  }
  for (const card of [...list.children]) {
    if (!fresh.getElementById(card.id) && !isInUse(card)) card.remove();
  }
  // Cards that are here already keep their places, since moving one would take the focus out of it.
  let previous = null;
  for (const card of fresh.querySelectorAll(".item")) {
    const old = document.getElementById(card.id);
    if (old) update(old, card);
    else if (!("waits" in card.dataset)) continue;
    else list.insertBefore(card, previous ? previous.nextSibling : list.firstChild);
    previous = document.getElementById(card.id);
    htmx.process(previous);
  }
  for (const card of list.children) if (tops.get(card) !== card.offsetTop) card.classList.add("moved");
}

function update(old, card) {
  const mayRenew = answered.delete(old);
  if (served.get(old) === served.get(card)) return;
  if (isInUse(old) && "waits" in old.dataset && !mayRenew) return showNews(old, card);
  const [from, to] = [box(old), box(card)];
  const focused = hasFocus(old) && (document.activeElement === from ? to : card);
  if (isEdited(old)) {
    to.value = from.value;
    card.classList.add("edited");
    const resume = card.querySelector("[type=checkbox]");
    if (resume) resume.checked = Boolean(old.querySelector(":checked"));
  }
  old.replaceWith(card);
  if (focused) focused.focus({ preventScroll: true });
}

// The form stays, and still names what the owner saw. So the server refuses it once, and they look again.
function showNews(old, card) {
  const [shown, news] = [old, card].map((each) => each.querySelector(".context"));
  if (!shown.isEqualNode(news)) shown.replaceWith(news);
  old.querySelector(".overtaken").hidden = old.dataset.stamp === card.dataset.stamp;
}

function close(card) {
  if (hasFocus(card)) (card.nextElementSibling ?? card.previousElementSibling)?.focus();
  card.remove();
}

function step(card, forwards) {
  const next = card ? (forwards ? card.nextElementSibling : card.previousElementSibling) : list.firstElementChild;
  next?.focus();
}

list.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  const card = target.closest(".item");
  if (!card) return; // htmx repeats the event on the list once the card has gone
  if (detail.xhr.status === 200 && "settles" in target.dataset) close(card);
  else answered.add(card);
  refresh();
});

list.addEventListener("input", ({ target }) => {
  const card = target.closest(".item");
  card.classList.toggle("edited", isEdited(card));
});

list.addEventListener("animationend", ({ target }) => target.classList.remove("moved"));

list.addEventListener(
  "click",
  (event) => {
    // The second half of a double click would land on the card that has just moved up.
    if (event.detail > 1) event.stopPropagation();
    else if (event.target.closest("[data-close]")) close(event.target.closest(".item"));
  },
  { capture: true },
);

document.addEventListener("keydown", (event) => {
  if (event.isComposing || event.altKey) return;
  const card = event.target.closest(".item");
  const key = event.key.toUpperCase();
  const press = (name) => event.repeat || card?.querySelector(`[aria-keyshortcuts="${CSS.escape(name)}"]`)?.click();
  if (event.ctrlKey || event.metaKey) {
    if (key === "ENTER") press("A");
  } else if (event.target.matches("textarea")) {
    if (key === "ESCAPE") card.focus();
  } else if (key === "J" || key === "K") {
    step(card, key === "J");
  } else if (key === "E" && card) {
    event.preventDefault();
    box(card).focus();
    box(card).selectionStart = box(card).value.length;
  } else {
    press(key);
  }
});

addEventListener("beforeunload", (event) => [...list.children].some(isEdited) && event.preventDefault());
document.addEventListener("visibilitychange", () => document.hidden || refresh());

remember(document);
for (;;) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  if (!document.hidden) await refresh();
}
