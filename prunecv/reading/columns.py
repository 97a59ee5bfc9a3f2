"""Finding a table's columns by what they are for, and reading those that recur."""

import re
from collections.abc import Mapping, Sequence

from prunecv.reading.errors import InputError, check_count
from prunecv.reading.tables import Table


def words(pattern: str) -> re.Pattern[str]:
    """A heading in any letter case, where a space also stands for "_", "-" or the "." of R."""
    return re.compile(pattern.replace(" ", "[ _.-]"), re.IGNORECASE)


SUMMARY = words(
    r"(totals?|sum|all|mean|average|avg|pooled|overall|se|sd|std|standard|rank|train(ing)?|test)"
    r"( \D.*)?|cv( \D.*)?|xerror|xstd"
)
SUMMARY_ROW = words(r"totals?|sum|mean|average|overall")
SIZE = words(r"((fold|held out|number of|#) ?)?(sizes?|n|records)( in the fold)?:?")
REMARKS = words(r"notes?|remarks?|comments?|description")
SPELLED_LEAVES = re.compile(r"(\d{1,9})(?:[ _-]lea(?:f|ves)| ?\(\D+\))", re.IGNORECASE)
MAX_LEAVES = 1_000_000


def without_remarks(table: Table) -> Table:
    remarks = [at for at, name in enumerate(table.header) if REMARKS.fullmatch(name)]
    if not remarks or len(remarks) == len(table.header):
        return table
    return table.keeping([at for at in range(len(table.header)) if at not in remarks])


def find_columns(table: Table, roles: Mapping[str, re.Pattern[str]]) -> Sequence[int]:
    """Each role's column, by its heading. Only a table with no header goes by their order."""
    if not any(table.header) and len(table.header) == len(roles):
        return range(len(roles))
    columns = []
    for role, pattern in roles.items():
        if (column := table.find_column(pattern)) is None:
            raise InputError(
                f"No column is headed “{role}”. The header should be: {', '.join(roles)}."
            )
        columns.append(column)
    return columns


def refuse_overflow(table: Table) -> None:
    """A cell beyond the header is most often half of a number that a separator has cut in two."""
    if any(table.header) and not table.header[-1]:
        row = next(row for row in table.body if table.rows[row][-1])
        advice = "Head its column, or look for a number with a separator in it."
        raise table.fault(row, len(table.header) - 1, f"this cell has no heading. {advice}")


def with_columns(table: Table, roles: Mapping[str, re.Pattern[str]], what: str, most: int) -> Table:
    """The table with just these columns, in this order, and from 1 to `most` rows of `what`."""
    table = without_remarks(table)
    check_rows(table, what, most)
    return table.keeping(find_columns(table, roles))


def check_rows(table: Table, what: str, most: int) -> None:
    if not table.body:
        raise InputError(f"The table has a header but no {what} yet. Add a row.")
    check_count(len(table.body), what, most)


def leaf_count(table: Table, row: int, column: int) -> int:
    spelled = SPELLED_LEAVES.fullmatch(table.rows[row][column])
    count = int(spelled[1]) if spelled else table.count(row, column, "a number of leaves")
    if not 1 <= count <= MAX_LEAVES:
        raise table.fault(row, column, f"a tree has from 1 to {MAX_LEAVES:,} leaves.")
    return count
