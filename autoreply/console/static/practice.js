// The evaluation and the mock interview: a form marked data-stream is answered with events.
import { events } from "./events.js";

const byId = (id) => document.getElementById(id);

function tell(id, text) {
  if (byId(id)) Object.assign(byId(id), { textContent: text, hidden: !text });
}

function setBusy(form, busy) {
  for (const button of form.querySelectorAll("button")) button.disabled = busy;
  form.querySelector("[data-when-idle]")?.toggleAttribute("hidden", busy);
  form.querySelector("#status").hidden = !busy;
}

async function follow(form) {
  let fault = "";
  tell("fault", "");
  setBusy(form, true);
  const request = { method: "POST", body: new URLSearchParams(new FormData(form)) };
  for await (const { event, data } of events(form.action, request)) {
    if (event === "words") {
      tell("words", byId("words").textContent + data);
      byId("status").hidden = true;
    } else if (event === "status") {
      tell("status", data);
    } else if (event === "done") {
      form.reset(); // it is stored, so there is nothing to warn of
      location.assign(data);
    } else if (event === "error") {
      fault = data.error;
      tell("words", "");
    }
  }
  if (form.dataset.refresh) {
    // If the console has gone, its own notice says so.
    await htmx.ajax("GET", form.dataset.refresh, { source: "#interview" }).catch(() => {});
  }
  setBusy(form, false);
  tell("fault", fault);
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-stream]")) return;
  event.preventDefault();
  follow(event.target);
});

document.addEventListener("htmx:load", ({ target }) => {
  const form = target.querySelector("[data-at-once]");
  form?.scrollIntoView({ block: "center" });
  form?.requestSubmit();
});

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) target.form?.querySelector("button").click();
});

addEventListener("beforeunload", (event) => {
  if (byId("answer")?.value !== byId("answer")?.defaultValue) event.preventDefault();
});
