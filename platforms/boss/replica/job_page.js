// A job's own page. Its two buttons come late, and the first is hidden.

import { chatButton, chatUrl, contactUrl } from "./contact.js";
import { el } from "./dom.js";
import { disguised, recruiter, watermarked } from "./job_text.js";
import { delay, settings, variant } from "./state.js";

const BUTTONS_MS = 300;

async function addButtons(detail, places) {
  await delay(BUTTONS_MS);
  const attributes = {
    "data-url": contactUrl(detail),
    "redirect-url": chatUrl(detail),
    "data-isfriend": detail.relationInfo.beFriend,
  };
  for (const place of places) place.append(chatButton("a.btn.btn-startchat", detail, attributes));
}

export function mountJobPage() {
  const { jobInfo: job, bossInfo, brandComInfo } = settings.job;
  const places = [el("div.smallbanner", { style: "display:none" }), el("div.btn-container")];
  if (!job.invalidStatus) addButtons(settings.job, places);
  const salary = variant("other_salary_digits") ? disguised(job.salaryDesc) : job.salaryDesc;
  const facts = { city: job.locationName, experiece: job.experienceName, degree: job.degreeName };
  const banner = el(
    "div.job-banner",
    el("div.job-status", el("span", job.jobStatusDesc)),
    el("div.name", el("h1", job.jobName), el("span.salary", salary)),
    el("p", Object.entries(facts).map(([name, value]) => el(`span.text-desc.text-${name}`, value))),
    places[1],
  );
  const description = el("div.job-sec-text", watermarked(job.postDescription));
  return el(
    "div.job-box",
    places[0],
    banner,
    el("div.job-detail-section", el("h3", watermarked("职位描述")), description, recruiter(bossInfo)),
    el("div.job-detail-section.job-detail-company", el("div.job-sec-text", brandComInfo.introduce)),
  );
}
