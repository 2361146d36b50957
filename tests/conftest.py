import pytest


@pytest.fixture(autouse=True)
def own_surroundings(monkeypatch, tmp_path_factory):
    """No test sees the colours or the progress of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.delenv("NO_COLOR", raising=False)
    for name in ("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(folder))
    # All share one cache, so that each kind of loop is compiled once.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
