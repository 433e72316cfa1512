import pytest

from autoreply.demo.site import Opening


@pytest.fixture
def ask(sites):
    """Start the same chat on both sites. Returns (site, chat) pairs."""

    def start(text, name="林女士", company="示例科技", **how):
        pairs = [(site, site.add_chat(name, company, job=Opening())) for site in sites.values()]
        for site, chat in pairs:
            site.post(chat, text, **how)
        return pairs

    return start
