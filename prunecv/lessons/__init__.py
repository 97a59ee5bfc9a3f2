"""The lessons: Markdown pages with their figures, explorers, worked examples and checks."""

from prunecv.lessons.catalogue import lesson_for, lessons, references
from prunecv.lessons.lesson import Lesson

__all__ = ["Lesson", "lesson_for", "lessons", "references"]
