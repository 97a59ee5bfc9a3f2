"""A learner's own work: attempts, mastery, review, and sitting a paper."""
