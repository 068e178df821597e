import re

import pytest

from fitlimits import InputError
from fitlimits.collection.site import ASSETS, config_digest, is_stale
from fitlimits.pipeline.config import resolve


@pytest.mark.parametrize("link", ["", "http://127.0.0.1:8001/done?cc=C0DE&from=a%20b"])
def test_a_completion_link_is_kept_as_written(link):
    assert (
        resolve({"experiment": {"completion_link": link}})["experiment"]["completion_link"] == link
    )


@pytest.mark.parametrize(
    "link", ["C0DE", "localhost/done", "javascript:void(0)", "https://", "http://a b", "http://["]
)
def test_a_completion_link_must_be_a_web_address(link):
    with pytest.raises(InputError, match=r"experiment\.completion_link"):
        resolve({"experiment": {"completion_link": link}})


def test_only_the_sites_own_settings_make_it_stale(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "config.yaml").write_text("experiment: {consent: Old}")
    study = {"config_digest": config_digest()}
    (tmp_path / "config.yaml").write_text("experiment: {consent: Old}\ngp: {max_n: 9}")
    assert not is_stale(study)
    (tmp_path / "config.yaml").write_text("experiment: {consent: New}")
    assert is_stale(study)


def test_every_rule_on_selecting_text_has_the_prefix_that_ios_needs():
    style = (ASSETS / "page/style.css").read_text(encoding="utf-8")
    plain = re.findall(r" user-select: (\w+)", style)
    assert plain == re.findall(r"-webkit-user-select: (\w+)", style) != []


def test_a_config_of_comments_alone_is_as_good_as_none(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    without = config_digest()
    (tmp_path / "config.yaml").write_text("# Nothing is changed yet.\n")
    assert config_digest() == without
