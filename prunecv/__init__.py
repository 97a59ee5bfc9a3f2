"""Study and teach actuarial Exam SRM, with cross-validated tree pruning at its heart."""
