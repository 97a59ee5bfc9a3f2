"""Study and teach how cross-validation chooses a pruned decision tree."""
