// The disguises of a job's words, and the parts that the pane and a job's own page share.

import { el } from "./dom.js";
import { variant } from "./state.js";

const WATERMARKS = ["BOSS直聘", "来自BOSS直聘", "直聘", "boss"];
const HIDDEN = ["display:none", "font-size:0", "display:inline-block;width:.1px;height:.1px;overflow:hidden"];

export function disguised(salary) {
  const zero = variant("other_salary_digits") ? 0xe030 : 0xe031;
  return salary.replace(/\d/g, (digit) => String.fromCharCode(zero + Number(digit)));
}

// Some spans hold watermarks and others the text itself, and only an inline style sheet tells which.
export function watermarked(text) {
  const style = el("style", HIDDEN.map((rule, index) => `.wm${index}{${rule}}`).join(""));
  const pieces = (text.match(/\n|[^\n]{1,6}/gu) ?? []).flatMap((piece, index) => [
    piece === "\n" ? el("br") : index % 2 ? el(`span.wm${HIDDEN.length}`, piece) : piece,
    el(`span.wm${index % HIDDEN.length}`, WATERMARKS[index % WATERMARKS.length]),
  ]);
  return [style, ...pieces];
}

export function recruiter({ name, activeTimeDesc, brandName, title }) {
  const heading = el("h2.name", name, el("span.boss-active-time", activeTimeDesc));
  return el("div.job-boss-info", heading, el("div.boss-info-attr", `${brandName} · ${title}`));
}
