// What every page shares.

const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token"); // the cookie has it now
  history.replaceState(null, "", address);
}

const offline = document.getElementById("offline");
const toasts = document.getElementById("toasts");

document.addEventListener("htmx:sendError", () => (offline.hidden = false));

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  offline.hidden = true;
  if (detail.xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) {
    // The guard's refusals are not HTML, and must not replace what the owner has typed.
    detail.shouldSwap = false;
    const toast = Object.assign(document.createElement("p"), { className: "toast bad" });
    toast.textContent = detail.xhr.responseText.trim();
    toasts.replaceChildren(toast);
  }
});

toasts.addEventListener("click", () => toasts.replaceChildren());
toasts.addEventListener("animationend", () => toasts.replaceChildren());
document.addEventListener("keydown", ({ key }) => key === "Escape" && toasts.replaceChildren());
