// The drawer and its list of contacts.

import { openChat } from "./chat.js";
import { applyLayout, el, formatTime, nodeCache, setChildren, toast } from "./dom.js";
import { preview } from "./messages.js";
import { callIm, dataOf } from "./network.js";
import { fault, on, pause, variant } from "./state.js";

const PAGE_SIZE = 30;
const ROW_HEIGHT = 68;
const FALSE_EMPTY_MS = 700;
const SELECT_MS = 100;

const contacts = new Map();
const paging = { next: 0, cursor: "", done: false, busy: false };
const cached = nodeCache();
let showsEmpty = false;
let selected = null;

const rows = el("div");
const empty = el("div.ant-im-empty", "暂无沟通记录");
const serviceRow = el("div.im-ui-contact-list-item.im-ui-custom-contact-item", "谁看过我");
const scroller = el("div", { onscroll }, rows);
const drawer = el(
  "div.ant-im-drawer.ant-im-drawer-right",
  el(
    "div.ant-im-drawer-content",
    { id: "im-basic-contact", role: "dialog" },
    el("div.ant-im-drawer-header", "我的沟通", el("button.ant-im-drawer-close", { onclick: closeDrawer })),
    el("div.im-ui-contacts-wrap", scroller),
    el("small", "仅支持查看180天以内的会话"),
  ),
);

export function openDrawer() {
  if (drawer.classList.contains("ant-im-drawer-open")) return;
  if (!drawer.isConnected) document.body.append(drawer);
  drawer.getBoundingClientRect(); // lay it out off screen, so that it slides in
  drawer.classList.add("ant-im-drawer-open");
  if (variant("reopening_refetches") && !paging.busy) {
    contacts.clear();
    Object.assign(paging, { next: 0, cursor: "", done: false });
    render();
  }
  if (paging.next === 0) loadNextPage();
}

function closeDrawer() {
  drawer.classList.remove("ant-im-drawer-open");
}

function onscroll() {
  if (variant("virtual_list")) render();
  if (scroller.scrollTop + scroller.clientHeight > scroller.scrollHeight - ROW_HEIGHT) loadNextPage();
}

async function fetchPage(curPage, sortValue) {
  const cursor = variant("cursor_paging") ? { sortValue } : {};
  const reply = await callIm("contact.get-contact-list", { pageSize: PAGE_SIZE, curPage, ...cursor });
  if (reply?.msg) toast(reply.msg);
  return dataOf(reply)?.list;
}

async function loadNextPage() {
  if (paging.busy || paging.done) return;
  paging.busy = true;
  showsEmpty = paging.next === 0 && fault("false_empty");
  render();
  const list = await fetchPage(paging.next, paging.cursor);
  if (showsEmpty) await pause(FALSE_EMPTY_MS);
  if (list) {
    // A contact that is already here was pushed, and is no older than this page.
    for (const contact of list)
      if (!contacts.has(contact.oppositeImId)) contacts.set(contact.oppositeImId, contact);
    Object.assign(paging, {
      next: paging.next + 1,
      cursor: list.at(-1)?.sortValue,
      done: list.length < PAGE_SIZE,
    });
  }
  paging.busy = false;
  showsEmpty = contacts.size === 0;
  render();
}

function row(contact) {
  const other = variant("other_row_markup");
  const tracking = { unread: contact.unReadCnt > 0, to_imid: contact.oppositeImId };
  const badge =
    contact.unReadCnt > 0 && el("sup.ant-im-badge-count", contact.unReadCnt > 99 ? "99+" : contact.unReadCnt);
  const tag = other ? "p" : "span";
  const title = el(
    "div.im-ui-contact-title",
    el(`${tag}.im-ui-contact-title-name`, contact.name),
    el(`${tag}.im-ui-contact-title-sub`, `${contact.title}·${contact.company}`),
  );
  const time = el("div.im-ui-system-tip.contact-time", formatTime(contact.latestMsgTime));
  const last = !variant("no_previews") && preview(contact);
  const parts = other
    ? [el("section", el("div.im-ui-contact-item-info", time, title, last)), el("span.ant-im-badge", badge)]
    : [badge, el("div.im-ui-contact-item-info", title, time, last)];
  const item = el(
    "div.im-ui-contact-list-item.im-ui-contact-item.im-ui-has-contact-action",
    { "data-tlg-ext": encodeURIComponent(JSON.stringify(tracking)), onclick: () => select(contact) },
    parts,
  );
  return el(other ? "div" : "div.im-ui-contact-info", item);
}

async function select(contact) {
  await pause(SELECT_MS);
  selected = contact.oppositeImId;
  render();
  openChat(contacts.get(selected) ?? contact);
}

function render() {
  const all = showsEmpty ? [] : [...contacts.values()].sort((a, b) => b.sortValue.localeCompare(a.sortValue));
  const virtual = variant("virtual_list");
  const first = virtual
    ? Math.min(all.length, Math.max(0, Math.floor(scroller.scrollTop / ROW_HEIGHT) - 2))
    : 0;
  const shown = virtual ? all.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 4) : all;
  const nodes = shown.map((contact) => {
    const node = cached(contact.oppositeImId, contact, () => row(contact));
    node.firstChild.classList.toggle("active", contact.oppositeImId === selected);
    return node;
  });
  if (variant("service_row") && first === 0 && all.length) nodes.unshift(serviceRow);
  rows.style.padding = `${first * ROW_HEIGHT}px 0 ${(all.length - first - shown.length) * ROW_HEIGHT}px`;
  setChildren(rows, showsEmpty ? [empty] : nodes.map(applyLayout));
}

on("faults", render);
on("post", ({ contact }) => {
  const requested = paging.busy || paging.next > 0;
  if (!requested || !(paging.done || contact.sortValue >= paging.cursor)) return;
  contacts.set(contact.oppositeImId, contact);
  showsEmpty &&= paging.busy;
  render();
  if (variant("push_refetches")) fetchPage(0, "");
});
on("read", ({ id }) => {
  if (contacts.has(id)) contacts.get(id).unReadCnt = 0;
  render();
});
