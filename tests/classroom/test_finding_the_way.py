"""A class's pages as a new instructor meets them."""

import re

from tests.using import rows, words


def tabs(page, name):
    bar = re.search(rf'(?s)<nav[^>]*aria-label="{name}">(.*?)</nav>', page.text)[1]
    return re.findall(r">([^<>]+)</a>", bar), re.findall(r'aria-current="true">([^<]+)', bar)


def test_every_page_of_a_class_has_the_same_tabs_and_marks_one(course):
    test, ann = course.assign(kind="test"), course.student()
    under = {
        "Assignments": [course.path, f"{course.path}/term", test.path, test.about(ann)],
        "Students": [f"{course.path}/students/import", f"{course.path}/students/{ann.line}"],
        "Gradebook": [f"{course.path}/gradebook", f"{course.path}/weights"],
        "Record": [f"{course.path}/record"],
        "Settings": [f"{course.path}/settings", f"{course.path}/assistants"],
    }
    for tab, paths in under.items():
        for path in paths:
            found = tabs(course.teacher.get(path), "This class")
            assert found == ([*under, "Question bank"], [tab])
    page = course.assistant().get(f"{test.path}/results")
    assert tabs(page, "This class")[0] == ["Assignments", "Students", "Gradebook"]
    assert tabs(page, "This assignment") == (["Live", "Results", "Marking"], ["Results"])


def test_an_empty_page_says_what_is_missing(course):
    def says(path):
        return words(course.teacher.get(path))

    assert "has students and a published assignment." in says(f"{course.path}/gradebook")
    course.student()
    draft = course.assign(kind="test", publish=False)
    assert "has a published assignment." in says(f"{course.path}/gradebook")
    assert all("It is a draft" in says(f"{draft.path}/{tab}") for tab in ("results", "live"))


def test_a_link_that_students_cannot_open_says_so(course, app):
    assert "this computer only" in words(course.teacher.get(course.path))
    public = {"public_url": "https://stats.example.edu"}
    app.extensions["settings"] = app.extensions["settings"].model_copy(update=public)
    assert "this computer only" not in words(course.teacher.get(course.path))


def test_drafts_are_published_together_or_not_at_all(course, store):
    later = course.assign(publish=False, opens_at="2027-03-08T08:00")
    undated = course.assign(publish=False)
    past = course.assign(publish=False, title="Old", due_at="2027-02-01T08:00")
    offered = course.teacher.get(course.path).text
    assert re.findall(r'name="draft" value="(\d+)" checked', offered) == [str(later.id)]

    def published():
        return {each.id for each in rows(store, "assignments", published=True)}

    refused = course.teacher.post(course.path, draft=[later.id, past.id])
    assert ("because of “Old”" in words(refused), published()) == (True, set())
    course.teacher.post(course.path, draft=[later.id, undated.id])
    assert published() == {later.id, undated.id}


def test_another_class_s_draft_is_not_published(course, store):
    theirs = type(course)(course.app, course.colleague()).assign(publish=False)
    assert course.teacher.post(course.path, draft=theirs.id).status_code == 422
    assert rows(store, "assignments", published=True) == []
