"""The figures, explorers and worked examples that lessons name, with a module for each lesson."""

from prunecv.lessons.exhibits import (
    alpha,
    ensembles,
    growing,
    pooling,
    procedures,
    pruning,
    reading,
    selecting,
    tuning,
    validation,
)
from prunecv.lessons.pieces import Exhibits

EXHIBITS: Exhibits = {
    **reading.EXHIBITS,
    **growing.EXHIBITS,
    **validation.EXHIBITS,
    **pooling.EXHIBITS,
    **selecting.EXHIBITS,
    **pruning.EXHIBITS,
    **alpha.EXHIBITS,
    **procedures.EXHIBITS,
    **tuning.EXHIBITS,
    **ensembles.EXHIBITS,
}
