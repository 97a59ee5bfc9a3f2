"""Finding a table's columns by what they are for, and reading those that recur."""

import re
from collections.abc import Mapping, Sequence

from prunecv.reading.errors import InputError
from prunecv.reading.tables import Table


def words(pattern: str) -> re.Pattern[str]:
    """A heading in any letter case, where a space also stands for an underscore or a hyphen."""
    return re.compile(pattern.replace(" ", "[ _-]"), re.IGNORECASE)


SUMMARY = words(r"(total|sum|mean|average|avg|pooled|overall|se|sd|std|rank|train(ing)?)( .*)?")
REMARKS = words(r"notes?|remarks?|comments?|description")
SPELLED_LEAVES = words(r"(\d{1,9}) lea(?:f|ves)")
MAX_LEAVES = 1_000_000


def without_remarks(table: Table) -> Table:
    remarks = [at for at, name in enumerate(table.header) if REMARKS.fullmatch(name)]
    if not remarks or len(remarks) == len(table.header):
        return table
    return table.keeping([at for at in range(len(table.header)) if at not in remarks])


def find_columns(table: Table, roles: Mapping[str, re.Pattern[str]]) -> Sequence[int]:
    """Each role's column, by its heading. Failing that, the unclaimed columns go by their order."""
    found = {role: table.find_column(pattern) for role, pattern in roles.items()}
    missing = [role for role, column in found.items() if column is None]
    spare = [at for at in range(len(table.header)) if at not in found.values()]
    if missing and len(spare) != len(missing):
        raise InputError(
            f"No column is headed “{missing[0]}”. The header should be: {', '.join(roles)}."
        )
    return [spare.pop(0) if column is None else column for column in found.values()]


def with_columns(table: Table, roles: Mapping[str, re.Pattern[str]], what: str, most: int) -> Table:
    """The table with just these columns, in this order, and from 1 to `most` rows of `what`."""
    table = without_remarks(table)
    check_rows(table, what, most)
    return table.keeping(find_columns(table, roles))


def check_rows(table: Table, what: str, most: int) -> None:
    if not table.body:
        raise InputError(f"The table has a header but no {what} yet. Add a row.")
    if len(table.body) > most:
        raise InputError(f"There are {len(table.body):,} {what}, and the limit is {most:,}.")


def leaf_count(table: Table, row: int, column: int) -> int:
    spelled = SPELLED_LEAVES.fullmatch(table.rows[row][column])
    count = int(spelled[1]) if spelled else table.count(row, column, "a number of leaves")
    if not 1 <= count <= MAX_LEAVES:
        raise table.fault(row, column, f"a tree has from 1 to {MAX_LEAVES:,} leaves.")
    return count
