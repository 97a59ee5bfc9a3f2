import pytest
from hypothesis import settings

from prunecv.settings import Settings
from prunecv.web import create_app

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture
def app(tmp_path):
    return create_app(Settings(data_dir=tmp_path))


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A skipped test proves nothing, so it counts as a failure."""
    report = yield
    if report.skipped:
        report.outcome = "failed"
    return report
