"""Packaging refuses what is under the GPL. scripts/check-packages tests the packages themselves."""

import pytest
from package.notices import Component, section_of


@pytest.fixture
def under(tmp_path):
    text = tmp_path / "COPYING"
    text.write_text("Do as you please.")
    return lambda licence: Component("thing", "1.0", licence, licence_files=(text,))


@pytest.mark.parametrize(
    "licence",
    ["MIT", "LGPL-2.1-only", "GPL-3.0-only WITH GCC-exception-3.1", "GPL-2.0-only OR FTL"],
)
def test_a_licence_that_allows_linking_is_given_in_full(under, licence):
    notice = section_of(under(licence))
    assert f"thing 1.0: {licence}" in notice and "Do as you please." in notice


@pytest.mark.parametrize("licence", ["GPL-2.0-or-later", "MIT AND GPL-3.0-only", "AGPL-3.0-only"])
def test_the_gpl_is_refused(under, licence):
    with pytest.raises(SystemExit, match="may not be linked"):
        section_of(under(licence))


def test_a_missing_text_is_refused():
    with pytest.raises(SystemExit, match="licence of thing"):
        section_of(Component("thing", "1.0", "MIT"))
