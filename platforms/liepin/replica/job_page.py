"""A job's own page, which the server renders whole."""

import json
from html import escape

from autoreply.demo.site import Fault, Site, Vacancy

from . import jobs, payloads
from .variants import Variant

SUGGESTIONS = 20


def content(site: Site, vacancy: Vacancy) -> str:
    main = '<div class="apply-stop-title">该职位已暂停招聘</div>' if vacancy.closed else _main(site, vacancy)
    others = [jobs.SUGGESTED, *(each for each in site.vacancies if each is not vacancy and not each.closed)]
    cards = "".join(_suggestion(site, each) for each in others[:SUGGESTIONS])
    suggestions = f'<section class="love-job-container"><h2>猜你喜欢</h2>{cards}</section>'
    if Fault.CHANGED_LAYOUT in site.faults:
        main = main.replace('class="job-', 'class="lp-job-')
    return suggestions + main if Variant.SUGGESTIONS_FIRST in site.variants else main + suggestions


def _main(site: Site, vacancy: Vacancy) -> str:
    opening, chat = vacancy.opening, vacancy.chat
    facts = '<span class="split"></span>'.join(
        f"<span>{escape(fact)}</span>" for fact in (opening.city, opening.experience, opening.degree)
    )
    apply = f'<a class="btn-minor" data-selector="apply-job" {_ids(site, vacancy)}>投简历</a>'
    return f"""
<section class="job-apply-container">
  <div class="job-apply-content">{_name_box(vacancy)}<div class="job-properties">{facts}</div></div>
  <div class="job-apply-operate">
    <div class="apply-box">{"" if opening.headhunter else apply}{_chat_button(site, vacancy)}</div>
  </div>
</section>
<section class="recruiter-container">
  <div class="content">
    <div class="name-box">
      <span class="name">{escape(chat.name)}</span><span class="online">{jobs.activity(vacancy)}</span>
    </div>
    <div class="title-box"><span>{escape(chat.title)}</span></div>
  </div>
  <a class="btn-chat" data-selector="chat-chat">{_label(site, vacancy)}</a>
</section>
<section class="job-intro-container">
  <dl class="paragraph">
    <dt>职位介绍</dt><dd data-selector="job-intro-content">{escape(vacancy.description)}</dd>
  </dl>
  <dl class="paragraph"><dt>其他信息</dt><dd>语言要求：不限</dd></dl>
</section>
<div class="company-info-container"><div class="company-card"><div class="content">
  <div class="name ellipsis-1">{escape(jobs.company(vacancy))}</div>
</div></div></div>"""


def _suggestion(site: Site, vacancy: Vacancy) -> str:
    return f'<div class="apply-box">{_name_box(vacancy)}{_chat_button(site, vacancy)}</div>'


def _name_box(vacancy: Vacancy) -> str:
    title = f'<span class="job-title ellipsis-2">{escape(vacancy.opening.title)}</span>'
    salary = f'<span class="salary">{escape(vacancy.opening.salary.lower())}</span>'
    return f'<div class="name-box"><span class="name ellipsis-2">{title}</span>{salary}</div>'


def _ids(site: Site, vacancy: Vacancy) -> str:
    kind = "6" if Variant.KINDS_DISAGREE in site.variants else jobs.kind(vacancy)
    return f'data-jobid="{payloads.vacancy_id(vacancy)}" data-jobkind="{kind}"'


def _label(site: Site, vacancy: Vacancy) -> str:
    return "继续聊" if vacancy.chat in site.chats and Fault.LOGGED_OUT not in site.faults else "聊一聊"


def _chat_button(site: Site, vacancy: Vacancy) -> str:
    params = {"jobId": payloads.vacancy_id(vacancy), "jobKind": jobs.kind(vacancy)} | jobs.recruiter(
        site, vacancy
    )
    data = f'data-selector="chat-chat" {_ids(site, vacancy)} data-params="{escape(json.dumps(params))}"'
    return f'<a class="btn-main" {data}>{_label(site, vacancy)}</a>'
