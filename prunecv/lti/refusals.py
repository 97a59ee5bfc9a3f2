"""Why a launch is refused, in words that tell an honest user what to do."""

_AGAIN = "Go back to your course, reload its page, and open the link again."
_TELL = "If it happens again, send this page to your LMS’s administrator."
_SET_UP = "Send this page to your LMS’s administrator, who can ask whoever runs prunecv to"
UNPROVEN = (
    "Moodle’s roster did not confirm that you can edit this course. If you can, add a prunecv "
    "activity there and press Select content, which makes you an instructor here."
)

REASONS = {
    "incomplete": ("Open prunecv from your course", f"This address is for an LMS. {_AGAIN}"),
    "issuer": ("This LMS is not registered here", f"{_SET_UP} register it."),
    "deployment": ("This installation is not registered here", f"{_SET_UP} add its deployment."),
    "audience": ("This launch was meant for another tool", f"{_SET_UP} check its client id."),
    "site": ("This LMS’s address is not approved here", f"{_SET_UP} approve it."),
    "declined": ("Your LMS did not sign you in", f"Its link lasts only a few minutes. {_AGAIN}"),
    "state": ("This launch was not started here", f"{_AGAIN} {_TELL}"),
    "stale": ("This launch took too long", _AGAIN),
    "replayed": ("This launch has been used", f"Each one works only once. {_AGAIN}"),
    "browser": (
        "This launch was started in another browser, or its cookie was blocked",
        f"Allow cookies for this site, and have the link open in a new window. {_AGAIN}",
    ),
    "unsigned": ("This launch is not signed as it must be", f"{_AGAIN} {_TELL}"),
    "signature": ("This launch’s signature is not your LMS’s", f"{_AGAIN} {_TELL}"),
    "expired": (
        "This launch has expired",
        f"{_AGAIN} If it happens again, ask your LMS’s administrator to check its clock.",
    ),
    "keys": ("Your LMS’s keys could not be fetched", f"Wait a minute. {_AGAIN} {_TELL}"),
    "message": ("This launch cannot be used", f"Sign in to your LMS first. {_AGAIN} {_TELL}"),
    "course": ("Open prunecv from within a course", "This link belongs to no course."),
    "role": (
        "Your role in this course has no place here",
        "A class is for the course’s instructors, assistants and students. Ask its instructor.",
    ),
    "picker": ("Only an instructor can add links", "Ask the course’s instructor."),
    "unprepared": (
        "This course is not set up yet",
        "Its instructor has to open prunecv from the course once. Ask them, and then try again.",
    ),
    "unproven": ("This course is not set up yet", UNPROVEN),
    "removed": ("You were removed from this class", "Ask its instructor to put you back."),
    "archived": ("This class has ended", "It is archived, and takes no new students."),
    "registration": ("prunecv was not registered", "Send this page to whoever runs prunecv."),
}


class RefusedError(Exception):
    """`reason` is a key of `REASONS`, and `detail` is for an administrator.

    The page may be framed by `sites`, as well as by every registered platform.
    """

    def __init__(self, reason: str, detail: str = "", sites: tuple[str, ...] = ()) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail, self.sites = reason, detail[:500], sites
        self.title, self.advice = REASONS[reason]
