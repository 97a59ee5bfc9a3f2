"""Tables whose plain reading would give a wrong answer: each is read rightly, or refused."""

import pytest

from prunecv.calculators.catalogue import CALCULATORS
from prunecv.reading.errors import InputError
from tests.calculators.asking import Asker

FOLDS = "fold 1,fold 2"


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (f"leaves,alpha,{FOLDS}/2,10,20,30/4,2,22,31", "2"),
        ("leaves,CV error,standard error/2,.2,.03/4,.21,.01", "2"),
        ("leaves,CV error,test error/2,.2,.3/4,.21,.1", "2"),
        ('"","leaves","fold1","fold2"/"1",2,.20,.30/"2",4,.19,.10', "4"),
        (f"leaves,{FOLDS},Totals/2,1,1,9/4,1,2,3", "2"),
        (f"leaves,{FOLDS}/6,1,2/4,1,2/mean,1,2", "4"),
        (f"leaves,{FOLDS}/6,1,2/4,1,2/1 (root),5,5", "4"),
        ("fold,2,4,6/1,.2,.15,.1/2,.3,.2,.23/3,.24,.16,.18", "4"),
        ("leaves,3,5,7/error,14%,12%,12%", "5"),
        (f"leaves,{FOLDS}/# records,10,90/2,4,9/4,9,6", "4"),
        ("A,1,2,3/B,2,2,3/C,4,4,4", "A"),
        (f"alpha value,{FOLDS}/1,2,2/10,2,2", "10"),
        ("Number of leaves  Fold 1  Fold 2/Size 20 30/2 4 9", "2"),
    ],
)
def test_a_fold_table_is_read_as_it_was_meant(table, name):
    assert Asker(CALCULATORS["folds"]).selected(table.replace("/", "\n"), measure="mse") == name


@pytest.mark.parametrize(
    ("slug", "table", "message"),
    [
        ("subtrees", "leaves,risk/4,543.8/3,5,494.8/2,19,243.7", "Row 3, column 3.* no heading"),
        ("subtrees", "nsplit,risk/3,20/2,30", "No column is headed “leaves”"),
        ("folds", f"leaves,{FOLDS}/2,0,2,0,3/4,0,1,0,2", "no heading"),
        ("folds", f"leaves,{FOLDS},weight/size,9,9,9/2,1,1,1", "headed as folds"),
        ("folds", f"leaves,{FOLDS}/size,9,9/2,1,1/full,1,1", "its number of leaves"),
        ("folds", "fold,leaves,size,errors/1,2,20,4/2,2,30,9", "each candidate one row"),
        ("nested", "outer,setting,inner,score/1,A,.86,.80", "No column is headed “outer fold”"),
        ("grid", f"depth,{FOLDS}/size,20,30/2,.5,.6", "not a setting"),
    ],
)
def test_a_table_that_could_mislead_is_refused(slug, table, message):
    with pytest.raises(InputError, match=message):
        CALCULATORS[slug].calculate(table.replace("/", "\n"))


@pytest.mark.parametrize(
    ("slug", "table", "key", "value"),
    [
        (
            "nested",
            "outer fold,setting,outer accuracy,inner accuracy/1,A,.8,.86/1,B,.85,.83",
            "name",
            "A",
        ),
        ("grid", f"cost,gamma,{FOLDS}/1,0.1,.5,.6/10,0.1,.5,.7", "name", "10, 0.1"),
        ("grid", f"leaves,alpha,{FOLDS}/8,0,.5,.6/4,1,.5,.7", "name", "4, 1"),
        ("grid", f"depth,{FOLDS},f1/2,.5,.6,.9/4,.6,.6,.1", "mean", "3/5"),
        ("splits", "split,side,yes,no,count/1,left,12,8,20/1,right,18,62,80", "gini", "3/8"),
    ],
)
def test_other_tables_go_by_their_headings(slug, table, key, value):
    assert Asker(CALCULATORS[slug]).selected(table.replace("/", "\n"), key) == value
