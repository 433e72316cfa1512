"""The JSON that BOSS's job pages fetch, and what it means in the contract's terms."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote, urlencode

from autoreply.contract import Job, PageChanged, Posting, SearchPage

from .contacts import fuller
from .window import JOB_PATH, ORIGIN
from .wire import Agency, Wire, items
from .wording import means_closed

RESULTS = "/search/joblist.json"
DETAIL = "/job/detail.json"
CONTACT = "/friend/add.json"

_PAGE_SIZE = 15


def job_path(job_id: str) -> str:
    return f"{JOB_PATH}{quote(job_id, safe='')}.html"


class _Card(Agency):
    encrypt_job_id: str = ""
    encrypt_boss_id: str = ""
    security_id: str = ""
    lid: str = ""
    job_name: str = ""
    brand_name: str = ""
    salary_desc: str = ""
    city_name: str = ""
    job_experience: str = ""
    job_degree: str = ""
    job_valid_status: int = 1
    boss_name: str = ""
    boss_online: bool = False
    contact: bool = False

    def to_posting(self) -> Posting:
        job = Job(
            title=self.job_name.strip(),
            company=self.brand_name.strip(),
            salary=self.salary_desc,
            city=self.city_name,
            experience=self.job_experience,
            degree=self.job_degree,
            id=self.encrypt_job_id,
            headhunter=self.headhunter,
        )
        # Reports differ on whether a job's page opens without the token.
        query = f"?{urlencode({'lid': self.lid, 'securityId': self.security_id})}" if self.security_id else ""
        return Posting(
            job,
            self.encrypt_boss_id,
            self.boss_name.strip(),
            link=f"{ORIGIN}{job_path(job.id)}{query}",
            activity="在线" if self.boss_online else "",
            contacted=self.contact,
            closed=self.job_valid_status != 1,
        )


def results(data: dict[str, Any]) -> SearchPage:
    cards = [_Card.of(item) for item in items(data, "jobList")]
    jobs = [each for each in cards if each.encrypt_job_id and each.encrypt_boss_id and each.job_name]
    if cards and not jobs:
        raise PageChanged("jobList has no encryptJobId, encryptBossId or jobName")
    has_more = bool(cards and data.get("hasMore", len(cards) >= _PAGE_SIZE))
    return SearchPage(tuple(each.to_posting() for each in jobs), has_more)


class _JobInfo(Agency):
    encrypt_id: str = ""
    encrypt_user_id: str = ""
    job_name: str = ""
    salary_desc: str = ""
    location_name: str = ""
    experience_name: str = ""
    degree_name: str = ""
    post_description: str | None = None
    invalid_status: bool = False
    job_status_desc: str = ""


class _BossInfo(Wire):
    name: str = ""
    active_time_desc: str = ""
    boss_online: bool = False


class _Company(Wire):
    brand_name: str = ""


class _Relation(Wire):
    be_friend: bool = False


class Detail(Wire):
    job_info: _JobInfo = _JobInfo()
    boss_info: _BossInfo = _BossInfo()
    brand_com_info: _Company = _Company()
    relation_info: _Relation = _Relation()

    def describes(self, posting: Posting) -> bool:
        info = self.job_info
        return (
            info.encrypt_id == posting.job.id
            and info.encrypt_user_id in ("", posting.recruiter_id)
            and info.post_description is not None
        )

    def update(self, posting: Posting) -> Posting:
        info, boss, old = self.job_info, self.boss_info, posting.job
        job = replace(
            old,
            title=info.job_name.strip() or old.title,
            company=fuller(old.company, self.brand_com_info.brand_name.strip()),
            salary=info.salary_desc or old.salary,
            city=info.location_name or old.city,
            experience=info.experience_name or old.experience,
            degree=info.degree_name or old.degree,
            description=(info.post_description or "").strip(),
            headhunter=old.headhunter if info.headhunter is None else old.headhunter or info.headhunter,
        )
        return replace(
            posting,
            job=job,
            activity="在线" if boss.boss_online else boss.active_time_desc or posting.activity,
            contacted=posting.contacted or self.relation_info.be_friend,
            closed=info.invalid_status or means_closed(info.job_status_desc),
        )


class _Reminder(Wire):
    title: str = ""
    content: str = ""


class _Business(Wire):
    chat_remind_dialog: _Reminder = _Reminder()


class ContactAnswer(Wire):
    enc_boss_id: str = ""
    greeting: str = ""
    biz_message: str = ""
    biz_data: _Business = _Business()

    @property
    def reminder(self) -> str:
        dialog = self.biz_data.chat_remind_dialog
        return f"{dialog.title} {dialog.content}".strip()
