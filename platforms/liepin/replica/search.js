// The search results: their cards, the button that a hover brings, and paging.

import { el } from "./dom.js";
import { greet } from "./greet.js";
import { call, dataOf } from "./network.js";
import { fault, pause, setup, variant } from "./state.js";

const HOVER_MS = 400;
const FALSE_EMPTY_MS = 700;

const query = new URLSearchParams(location.search);
const results = document.querySelector("main").appendChild(el("div.job-list-box"));
const nothing = () => el("div.ant-empty", "暂时没有合适的职位");

// The older generation spells its classes with hyphens, and has none on the title and the company.
const old = variant("hyphenated_cards");
const named = (name) => (old ? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`) : name);
const newer = (name) => (old ? "_40108bbbb" : name);

function recruiterBox({ job, recruiter }) {
  const label = recruiter.chatted ? "继续聊" : "聊一聊";
  const onclick = () => greet(button, { ...recruiter, jobId: job.jobId, jobKind: job.jobKind });
  const button = el("button.ant-btn.ant-btn-primary.ant-btn-round", { onclick }, label);
  const holder = el("div.chat-btn-box", button);
  const onmouseenter = () => pause(HOVER_MS).then(() => box.matches(":hover") && box.append(holder));
  const onmouseleave = () => button.textContent === "聊一聊" && holder.remove();
  const box = el(
    "div.recruiter-info-box",
    { onmouseenter, onmouseleave },
    el("div"),
    el(`div.${newer("recruiterName")}.ellipsis-1`, `${recruiter.recruiterName}·${recruiter.recruiterTitle}`),
    el("div.ellipsis-1", recruiter.imShowText),
    recruiter.chatted && holder,
  );
  return box;
}

function card(result, index) {
  const { job, comp } = result;
  const cid = `${job.jobKind}_${job.jobId}`;
  const tracked = { "data-tlg-elem-id": "c_pc_search_job_listcard" };
  const href = job.pcOuterLink || `${job.link}?pgRef=c_pc_search_page%40${cid}&index=${index}`;
  const title = el(
    `div.${newer("jobTitleBox")}`,
    el("div.ellipsis-1", { title: `招聘${job.title}` }, job.title),
    el("div", el("span", "【"), el("span.ellipsis-1", job.dq), el("span", "】")),
  );
  const link = el(
    "a",
    { "data-nick": "job-detail-job-info", target: "_blank", rel: "noreferrer", href, ...tracked },
    el("div", title, index % 3 === 1 && el("span", "急聘"), el("span", job.salary)),
    el("div", el("span", job.requireWorkYears), el("span", job.requireEduLevel)),
  );
  const facts = [comp.compIndustry, comp.compStage, comp.compScale].map((fact) => fact && el("span", fact));
  const company = el(
    `div.${newer("jobCompanyInfoBox")}`,
    el("div"),
    el(`span.${newer("companyName")}.ellipsis-1`, comp.compName),
    el("div.ellipsis-1", facts),
  );
  return el(
    `div._40108aaaa.${named("jobCardPcContainer")}`,
    {
      ...tracked,
      "data-tlg-scm": `cid=${cid}&ctype=1&traceId=example`,
      "data-tlg-ext": result.dataInfo,
      style: setup.cards.closed.includes(job.jobId) && "display: none",
    },
    el("div", el(`div.${named("jobDetailBox")}`, link, el("div", { "data-nick": "job-detail-company-info" }, company))),
    el(`div.${named("jobCardRightBox")}`, recruiterBox(result)),
    job.jobId === setup.cards.advert && el("div", "广告"),
  );
}

function pager({ currentPage, totalPage }) {
  const isLast = currentPage + 1 >= totalPage;
  const next = el(
    `li.ant-pagination-next${isLast ? ".ant-pagination-disabled" : ""}`,
    { title: "下一页", onclick: () => isLast || show(currentPage + 1) },
    "›",
  );
  const current = el("li.ant-pagination-item.ant-pagination-item-active", String(currentPage + 1));
  return el("div.list-pagination-box", el("ul.ant-pagination", current, next));
}

async function show(page) {
  const [key, city, dq] = ["key", "city", "dq"].map((name) => query.get(name) ?? "");
  const mainSearchPcConditionForm = { city, dq, currentPage: String(page), pageSize: 40, key };
  if (fault("false_empty")) results.replaceChildren(nothing());
  const request = { data: { mainSearchPcConditionForm, passThroughForm: { scene: "init" } } };
  const found = dataOf(await call("searchfront4c.pc-search-job", JSON.stringify(request)));
  if (fault("false_empty")) await pause(FALSE_EMPTY_MS);
  const cards = found?.data.jobCardList ?? [];
  results.replaceChildren(...(cards.length ? [...cards.map(card), pager(found.pagination)] : [nothing()]));
}

function offerSubscription() {
  const close = el("div._40108cccc.subscribe-close-btn", { onclick: () => popup.remove() }, "×");
  const popup = document.body.appendChild(el("div.subscribe-card", "订阅这个搜索", close));
}

show(Number(query.get("currentPage") ?? 0));
call("searchfront4c.pc-search-job-cond-init", "{}");
if (query.get("key") && variant("subscribe_popup")) offerSubscription();
