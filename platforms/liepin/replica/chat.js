// The chat modal: opening a chat, its history, and what is pushed into it.

import { composer, showComposer } from "./composer.js";
import { cardActions } from "./dialogs.js";
import { el, nodeCache, setChildren } from "./dom.js";
import { continues, messageRow, textOf } from "./messages.js";
import { callIm, dataOf, syncChat } from "./network.js";
import { emit, fault, on, variant } from "./state.js";

const PAGE_SIZE = 20;

const chats = new Map(); // every chat that this page has opened
const answered = new Set();
const cached = nodeCache();
let current = null;
let headerId = null; // differs from the current chat after a stuck switch

const header = el("div");
const rows = el("div.im-ui-msg-list-content");
const scroller = el("div.im-ui-message-list-wrapper.im-ui-chat-list", { onscroll: loadOlder }, rows);
const modal = el(
  "div.ant-im-modal-wrap.im-ui-basic-chat-wrapper",
  el(
    "div.ant-im-modal.im-ui-basic-chat-modal",
    { role: "dialog" },
    el("div.im-ui-chat-modal-container", el("div.im-ui-chat-container", header, scroller, composer)),
  ),
);
modal.classList.toggle("covering", variant("modal_covers_drawer"));

export async function openChat(contact) {
  const id = contact.oppositeImId;
  if (fault("stuck_switch") && current && current.id !== id) {
    show(contact, chats.get(id)?.job);
    return;
  }
  if (current?.id === id && modal.isConnected && !variant("open_row_refetches")) {
    show(contact, current.job);
    return;
  }
  const fromCache = fault("cached_history") && chats.has(id);
  if (!fromCache) chats.set(id, { id, contact, messages: new Map(), unconfirmed: [], complete: false });
  const chat = chats.get(id);
  const state = await syncChat(id, { read: fromCache });
  state.answered.forEach((msgId) => answered.add(msgId));
  current = chat;
  showComposer(chat, state.draft);
  show(contact, chat.job);
  emit("read", { id, count: contact.unReadCnt });
  if (fromCache) return;
  loadJob(chat);
  await loadHistory(chat);
  markRead(chat);
}

function show(contact, job) {
  headerId = contact.oppositeImId;
  const other = variant("other_header");
  header.replaceChildren(
    el(other ? "span.im-ui-basic-chat-header-name" : "span.im-ui-contact-title-name", contact.name),
    el("small", [contact.company, job?.jobTitle, job?.jobSalary].filter(Boolean).join(" ")),
    el(other ? "span.im-ui-basic-chat-header-modal-close" : "span", {
      "aria-label": "close",
      onclick: () => modal.remove(),
    }),
  );
  if (!modal.isConnected) document.body.append(modal);
  render();
}

async function loadJob(chat) {
  callIm("chat.get-chat-job", { oppositeImId: chat.id });
  chat.job = dataOf(await callIm("chat.job-preview", { oppositeImId: chat.id }));
  if (chat.id === headerId && modal.isConnected) show(chat.contact, chat.job);
}

async function loadHistory(chat, before) {
  const maxMessageId = before ?? (variant("newest_is_minus_one") ? "-1" : "");
  const list = dataOf(
    await callIm("chat.chat-list", { oppositeImId: chat.id, pageSize: PAGE_SIZE, maxMessageId }),
  )?.list;
  if (!list) return;
  // A message that is already here was pushed, and is no older than this page.
  for (const message of list)
    if (!chat.messages.has(message.msgId)) chat.messages.set(message.msgId, message);
  chat.complete ||= list.length < PAGE_SIZE;
  if (chat === current) render(before ? scroller.scrollHeight - scroller.scrollTop : 0);
}

async function loadOlder() {
  const chat = current;
  if (scroller.scrollTop > 20 || chat.complete || chat.loadingOlder || chat.messages.size < PAGE_SIZE) return;
  chat.loadingOlder = true;
  await loadHistory(chat, timeline(chat)[0].msgId);
  chat.loadingOlder = false;
}

function markRead(chat) {
  const msgId = [...chat.messages.keys()].sort().at(-1);
  if (msgId)
    callIm("chat.readed-msg", variant("read_by_message_id") ? { msgId } : { oppositeImId: chat.id, msgId });
}

function timeline(chat) {
  return [...chat.messages.values()].sort((a, b) => a.msgTime - b.msgTime || a.msgId.localeCompare(b.msgId));
}

function render(fromBottom = 0) {
  const messages = [...timeline(current), ...current.unconfirmed];
  const nodes = messages.map((message, index) => {
    const state = {
      continued: continues(message, messages[index - 1]),
      answered: answered.has(message.msgId),
    };
    const build = () => messageRow(message, { ...state, actions: cardActions(current) });
    return cached(message.msgId ?? message, [message, state], build);
  });
  setChildren(rows, nodes);
  scroller.scrollTop = scroller.scrollHeight - fromBottom;
}

on("sending", () => render());
on("post", (frame) => {
  const { contact, message } = frame;
  const chat = chats.get(contact.oppositeImId);
  if (!chat) return;
  if (frame.answered) answered.add(message.msgId);
  if (message.direction === "0" && !chat.messages.has(message.msgId)) {
    const index = chat.unconfirmed.findLastIndex((own) => !own.failed && textOf(own) === textOf(message));
    if (index >= 0) chat.unconfirmed.splice(index, 1);
  }
  chat.messages.set(message.msgId, message);
  if (chat !== current || !modal.isConnected) return;
  render();
  if (variant("push_refetches")) loadHistory(chat);
  if (contact.unReadCnt === 0) return;
  markRead(chat);
  // After every listener has seen the push, so that the badge never shows.
  queueMicrotask(() => emit("read", { id: chat.id, count: contact.unReadCnt }));
});
