// The click on 立即沟通, and the many things that can follow it.

import { popup, showDialog } from "./dialogs.js";
import { el, toast } from "./dom.js";
import { call, post } from "./network.js";
import { delay, variant } from "./state.js";

const LEAVE_MS = 3000;
const PENDING_SWITCH = "pending-switch";

export const contactUrl = ({ securityId, lid, jobInfo }) =>
  `/wapi/zpgeek/friend/add.json?${new URLSearchParams({ securityId, jobId: jobInfo.encryptId, lid })}`;
export const chatUrl = ({ jobInfo }) =>
  `/web/geek/chat?${new URLSearchParams({ id: jobInfo.encryptUserId, jobId: jobInfo.encryptId })}`;

function ask(text, label, confirm) {
  return showDialog("", (closing) => {
    const buttons = [el("span.btn-v2", closing(), "取消"), el("span.btn-v2.btn-sure-v2", closing(confirm), label)];
    return popup("", "温馨提示", closing, el("p", text), el("div.btns", buttons));
  });
}

function offerSwitch(detail) {
  const text = `您与该Boss已沟通过，是否就新职位${detail.jobInfo.jobName}继续沟通？ 注：更换沟通职位将通知Boss`;
  const wrap = ask(text, "沟通新职位", () => post(contactUrl(detail), { switch: 1 }));
  const lock = () => document.body.classList.toggle("boss-layer__lock-scroll", wrap.matches(".active"));
  wrap.addEventListener("click", lock);
  lock();
}

// The offer can show over the chat page, to which the click led.
export function offerPendingSwitch() {
  const detail = JSON.parse(sessionStorage.getItem(PENDING_SWITCH));
  sessionStorage.removeItem(PENDING_SWITCH);
  if (detail) offerSwitch(detail);
}

// Unlike the other dialogs, these have a mask of their own and go when they are closed.
function showLayer(name, build) {
  const closing = (action) => ({
    onclick() {
      dialog.remove();
      action?.();
    },
  });
  const dialog = el(`div.${name}-dialog`, el(`div.${name}-layer`), el(`div.${name}-container`, build(closing)));
  document.body.append(dialog);
}

function showReminder({ title, content }, confirm) {
  showLayer("chat-block", (closing) => [
    el("h3", title),
    el("div.chat-block-body", content),
    el("div.chat-block-footer", el("a.sure-btn", closing(content.includes("还剩") ? confirm : null), "好")),
  ]);
}

function showInlineChat({ greeting, bossId }) {
  const box = el("textarea.input-area");
  const onclick = () => box.value && call("send", { uid: bossId, deed: "text", content: box.value });
  showDialog(".startchat-dialog", (closing) =>
    popup("", greeting, closing, el("div.edit-area", box, el("div.send-message", { onclick }, "发送"))),
  );
}

function showSent(detail, answer) {
  if (variant("contact_inline_chat")) return showInlineChat(answer);
  if (variant("contact_notice")) {
    return showDialog(".greet-pop", (closing) => {
      const confirm = el("span.btn.btn-sure", { ka: "dialog_confirm", ...closing() }, "确定");
      return popup("", "打招呼语", closing, el("p", answer.greeting), confirm);
    });
  }
  showLayer("greet-boss", (closing) => [
    el("div.greet-boss-header", el("h3", "已向BOSS发送消息")),
    el("p", answer.greeting),
    el(
      "div.greet-boss-footer",
      el("a.default-btn.cancel-btn", closing(), "留在此页"),
      el("a.sure-btn", closing(() => location.assign(chatUrl(detail))), "继续沟通"),
    ),
  ]);
}

async function contact(detail, button, form = {}) {
  const leaves = variant("contact_goes_to_chat");
  const { code, message, zpData } = await post(contactUrl(detail), form);
  const reminder = zpData.bizData?.chatRemindDialog;
  if (reminder) return showReminder(reminder, () => contact(detail, button, { cid: 1 }));
  if (code) return toast(message);
  if (!zpData.encBossId) return;
  if (zpData.offerSwitch && !leaves) return offerSwitch(detail);
  if (zpData.offerSwitch) sessionStorage.setItem(PENDING_SWITCH, JSON.stringify(detail));
  detail.relationInfo.beFriend = true;
  button.textContent = "继续沟通";
  if (!leaves) return showSent(detail, zpData);
  if (!variant("contact_leaves_at_once")) await delay(LEAVE_MS);
  location.assign(chatUrl(detail));
}

export function chatButton(spec, detail, attributes = {}) {
  function onclick() {
    if (detail.relationInfo.beFriend) return location.assign(chatUrl(detail));
    if (!detail.jobInfo.proxyJob || !variant("headhunter_confirmation")) return contact(detail, button);
    ask("该职位由猎头发布，是否继续？", "确定", () => contact(detail, button));
  }
  const button = el(spec, { ...attributes, onclick }, detail.relationInfo.beFriend ? "继续沟通" : "立即沟通");
  return button;
}
