// The search page: a list that grows as it is scrolled, and a pane that follows it late or not at all.

import { chatButton } from "./contact.js";
import { el, fill, toast } from "./dom.js";
import { disguised, recruiter, watermarked } from "./job_text.js";
import { get, post } from "./network.js";
import { delay, fault, variant } from "./state.js";

const address = new URLSearchParams(location.search);
const filters = { query: address.get("query") ?? "", city: address.get("city") ?? "" };

const list = el("ul.rec-job-list");
const column = el("div.job-list-container", list);
const pane = el("div.job-detail-container");
let pages = 0;
let hasMore = false;
let stalled = false;
let selected = null;

function drawPane(detail) {
  const { jobName, salaryDesc, postDescription, invalidStatus } = detail.jobInfo;
  const info = el("div.job-detail-info", el("span.job-name", jobName), el("span.job-salary", disguised(salaryDesc)));
  const share = el("a.link-wechat-share", { ka: "job_detail_wechat_share" }, "微信扫码分享");
  const chat = !invalidStatus && chatButton("a.op-btn.op-btn-chat", detail);
  const header = el("div.job-detail-header", info, el("div.job-detail-op", el("a.op-btn.op-btn-like", "收藏"), chat));
  const description = [el("h3.title", watermarked("职位描述")), el("p.desc", watermarked(postDescription))];
  const body = el("div.job-detail-body", share, description, recruiter(detail.bossInfo));
  fill(pane, el("div.job-detail-box", header, body));
}

// The card's mark moves at once. Until the pane is redrawn, its button is still the earlier job's.
async function select(wrap, { securityId, lid }) {
  if (wrap === selected && !variant("reclick_reloads")) return;
  selected?.classList.remove("active");
  (selected = wrap).classList.add("active");
  const { code, zpData } = await get("/wapi/zpgeek/job/detail.json", { securityId, lid });
  await delay(variant("slow_detail_pane") ? 1000 : 100);
  const stuck = fault("stale_detail") && pane.childElementCount;
  if (code === 0 && wrap === selected && !stuck) drawPane(zpData);
}

function card(job) {
  const link = { href: `/job_detail/${job.encryptJobId}.html`, onclick: (event) => event.preventDefault() };
  const salary = el("span.job-salary", disguised(job.salaryDesc));
  const title = el("div.job-title.clearfix", el("a.job-name", link, job.jobName), salary);
  const name = el("span.boss-name", job.brandName);
  const company = job.anonymous
    ? el("div.boss-info.is-anonymous", name)
    : el("a.boss-info", { href: `/gongsi/${job.encryptBrandId}.html?from=top-card`, target: "_blank" }, name);
  const box = el(
    "li.job-card-box",
    job.proxyJob && el("img.job-tag-icon", { alt: "猎头", src: "/static/picture.svg" }),
    el("div.job-info", title, el("ul.tag-list", job.jobLabels.map((label) => el("li", label)))),
    el("div.job-card-footer", company, el("span.company-location", ` ${job.cityName} `)),
  );
  const wrap = el("div.job-card-wrap", { onclick: () => select(wrap, job) }, box);
  if (!selected) select(wrap, job);
  return el(`div.card-area${job.proxyJob ? ".has-flag" : ""}`, wrap);
}

async function loadMore() {
  hasMore = false; // also keeps a second request from starting meanwhile
  const params = { page: ++pages, pageSize: 15, scene: 1, ...filters };
  const { code, message, zpData } = await post(`/wapi/zpgeek/search/joblist.json?_=${Date.now()}`, params);
  if (code) toast(message);
  list.append(...(zpData.jobList ?? []).map(card));
  if (!list.childElementCount) column.prepend(el("div.job-empty-wrapper", "没有找到相关职位"));
  hasMore = zpData.hasMore;
  stalled = variant("scroll_stalls");
  if (hasMore) return;
  const { jobList = [] } = (await get("/wapi/zpgeek/pc/recommend/job/list.json", filters)).zpData;
  if (jobList.length) list.append(el("h3", "你可能还喜欢"), ...jobList.map(card));
}

export function mountSearch() {
  let lastTop = 0;
  addEventListener("scroll", () => {
    const nearEnd = scrollY + innerHeight > document.documentElement.scrollHeight - 100;
    if (scrollY < lastTop) stalled = false;
    lastTop = scrollY;
    if (nearEnd && hasMore && !stalled) loadMore();
  });
  loadMore();
  return el("div.job-recommend-result", column, pane);
}
