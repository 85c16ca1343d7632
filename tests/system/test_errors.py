"""The wording of shared refusals."""

from pondlife.system.errors import missing_extra

METADATA = """Name: pondlife
Requires-Dist: numpy>=2.2
Requires-Dist: other; extra == 'other'
Requires-Dist: first[all]<2,>=1; (sys_platform != 'darwin') and extra == 'trial'
Requires-Dist: second; extra == "trial"
"""


def test_a_missing_extra_has_a_command_for_those_without_a_clone(tmp_path, monkeypatch):
    (tmp_path / "pondlife-1.dist-info").mkdir()
    (tmp_path / "pondlife-1.dist-info" / "METADATA").write_text(METADATA)
    monkeypatch.syspath_prepend(tmp_path)
    assert str(missing_extra("This", "trial")).splitlines() == [
        'This needs the trial extra. In your clone of Pondlife, run: pip install ".[trial]"',
        'Without a clone, run: pip install "first[all]<2,>=1" "second"',
    ]
