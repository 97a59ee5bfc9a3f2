import sqlite3
import stat
from contextlib import closing

from alembic.script import ScriptDirectory

from prunecv.settings import Settings
from prunecv.store.database import Store
from prunecv.store.upgrade import migrate, open_store, revisions
from tests.browser.harness import ROOT
from tests.store.filling import contents, fill


def schema_of(file):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute("SELECT version_num FROM alembic_version").fetchone()[0]


def test_an_upgrade_keeps_the_rows_and_first_a_private_copy_of_the_file(tmp_path):
    old = Store(tmp_path)
    with old.write() as connection:
        migrate(connection, "0001")
    fill(old)
    before = contents(old)
    old.close()
    new = open_store(Settings(data_dir=tmp_path))
    copy = tmp_path / "prunecv.sqlite3.schema-0001"
    assert (schema_of(copy), schema_of(new.file)) == ("0001", revisions()[-1])
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert contents(Store(tmp_path, f"sqlite:///{copy}")) == before
    assert contents(new, like=before) == before


def test_the_files_names_give_the_revisions_in_alembics_order():
    scripts = ScriptDirectory(ROOT / "prunecv/store/migrations")
    assert revisions() == [each.revision for each in scripts.walk_revisions()][::-1]
