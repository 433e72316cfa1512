"""猎聘's search in the contract's terms: its addresses, its city codes and its JSON."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from autoreply.contract import CannotTell, Job, PageChanged, Posting

from . import wire
from .portal import URL

WHOLE_COUNTRY = "410"
CITIES = {
    "北京": "010", "上海": "020", "天津": "030", "重庆": "040",
    "广州": "050020", "深圳": "050090", "东莞": "050040", "佛山": "050050", "珠海": "050140",
    "南京": "060020", "苏州": "060080", "无锡": "060100", "杭州": "070020", "宁波": "070030",
    "合肥": "080020", "福州": "090020", "厦门": "090040", "郑州": "150020", "武汉": "170020",
    "长沙": "180020", "沈阳": "210020", "大连": "210040", "济南": "250020", "青岛": "250070",
    "西安": "270020", "成都": "280020", "昆明": "310020", "中山": "050130", "常州": "060040",
    "温州": "070040", "南宁": "110020", "贵阳": "120020", "海口": "130020", "石家庄": "140020",
    "哈尔滨": "160020", "长春": "190020", "南昌": "200020", "太原": "260020", "乌鲁木齐": "300020",
}  # fmt: skip

_JOB_LINK = re.compile(r"https://www\.liepin\.com/(job|a|lptjob)/\w+(\.shtml)?/?(\?[^#\s]*)?", re.ASCII)


def search_url(keyword: str, city: str | None, page: int) -> str:
    if city and city not in CITIES:
        raise ValueError(f"no code is known for the city {city}")
    code = CITIES[city] if city else WHOLE_COUNTRY
    return f"{URL}?" + urlencode({"key": keyword, "city": code, "dq": code, "currentPage": page - 1})


def is_job_link(link: str) -> bool:
    """Some results lead to an employer's or an advertiser's own site."""
    return bool(_JOB_LINK.fullmatch(link))


class Offer(wire.Model):
    job_id: str = ""
    job_kind: str = ""
    title: str = ""
    salary: str = ""
    dq: str = ""
    require_work_years: str = ""
    require_edu_level: str = ""
    link: str = ""
    pc_outer_link: str = ""
    adv_view_flag: bool = False


class Recruiter(wire.Model):
    im_id: str = ""
    recruiter_name: str = ""
    im_show_text: str = ""
    chatted: bool = False


class Company(wire.Model):
    comp_name: str = ""


class Result(wire.Model):
    job: Offer = Offer()
    recruiter: Recruiter = Recruiter()
    comp: Company = Company()

    @property
    def posting(self) -> Posting | None:
        """None for an advert, and for a job that cannot be greeted on this site."""
        offer, recruiter = self.job, self.recruiter
        if offer.adv_view_flag or offer.pc_outer_link or not (offer.job_id and recruiter.im_id):
            return None
        job = Job(
            title=offer.title,
            company=self.comp.comp_name,
            salary=offer.salary,
            city=offer.dq,
            experience=offer.require_work_years,
            degree=offer.require_edu_level,
            id=offer.job_id,
            headhunter=wire.BY_HEADHUNTER.get(offer.job_kind),
        )
        return Posting(
            job,
            recruiter.im_id,
            recruiter.recruiter_name,
            offer.link,
            recruiter.im_show_text,
            recruiter.chatted,
        )


class Pagination(wire.Model):
    """Its `hasNext` is false on every page."""

    current_page: int | None = None  # from 0
    total_page: int | None = None


class _Cards(wire.Model):
    job_card_list: tuple[Result, ...] | None = None


class _Answer(wire.Model):
    data: _Cards = _Cards()
    pagination: Pagination = Pagination()


@dataclass(frozen=True)
class Listing:
    results: tuple[Result, ...] | None  # None if the answer has no list, as one for no results may not
    pagination: Pagination


def listing(body: Any) -> Listing:
    if body is None:
        raise CannotTell(f"{wire.SEARCH}: no answer")
    envelope = wire.Envelope.model_validate(body)
    if envelope.refused:
        stop = None if isinstance(envelope.stop, wire.Gated) else envelope.stop
        raise stop or CannotTell(f"{wire.SEARCH}: {envelope.detail}")
    answer = _Answer.model_validate(envelope.data)
    if results := answer.data.job_card_list:
        if not any(each.job.job_id and each.job.title for each in results):
            raise PageChanged(f"{wire.SEARCH}: job.jobId or job.title")
        if not any(
            each.recruiter.im_id or each.job.adv_view_flag or each.job.pc_outer_link for each in results
        ):
            raise PageChanged(f"{wire.SEARCH}: recruiter.imId")
    return Listing(results, answer.pagination)
