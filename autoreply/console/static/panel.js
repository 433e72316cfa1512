// Shows the panel's steps as they come, then opens its report.

import { events } from "./events.js";

const [form, live, fault, running] = ["panel", "live", "fault", "running"].map((id) => document.getElementById(id));
const button = form.querySelector("button");

form.addEventListener("submit", async (submission) => {
  submission.preventDefault();
  [button.disabled, running.hidden, fault.hidden] = [true, false, true];
  live.replaceChildren();
  for await (const { event, data } of events(form.action, { method: "POST", body: new FormData(form) })) {
    if (event === "steps") {
      const first = !live.hasChildNodes();
      live.innerHTML = data; // from our own template, which escapes what the model wrote
      if (first) button.scrollIntoView();
    } else if (event === "done") {
      location.assign(data);
    } else if (event === "error") {
      [fault.textContent, fault.hidden] = [data.error, false];
    }
  }
  [button.disabled, running.hidden] = [false, true];
});
