// The thread stands still while the owner writes, so a message that arrives meanwhile counts as unseen.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.elt.id === "thread" && document.getElementById("text")?.value) detail.shouldSwap = false;
});

document.addEventListener("keydown", ({ key, ctrlKey, metaKey, isComposing, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && !isComposing && target.id === "text") target.form.requestSubmit();
});

addEventListener("beforeunload", (event) => document.getElementById("text")?.value && event.preventDefault());
