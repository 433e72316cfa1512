// Makes the buttons on a job's page work. Until it has run, a click on them does nothing.

import { toast } from "./dom.js";
import { greet, showDialog } from "./greet.js";
import { call, dataOf } from "./network.js";

const buttons = (name) => document.querySelectorAll(`[data-selector="${name}"]`);
const main = document.querySelector(".job-apply-container .btn-main");

for (const button of buttons("chat-chat")) {
  button.onclick = () => greet(button, JSON.parse(button.dataset.params ?? main.dataset.params));
}
for (const button of buttons("apply-job")) {
  const apply = async () => dataOf(await call("capply.apply-job", { jobId: button.dataset.jobid })) && toast("投递成功");
  button.onclick = () => showDialog("", "选择附件简历", "立即投递", apply);
}
