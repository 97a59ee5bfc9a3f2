"""What platforms say about people and courses, as checked models."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qsl

from pydantic import AfterValidator, AliasChoices, BaseModel, ConfigDict, Field, model_validator

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
SCORES = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ_COLUMNS = f"{COLUMNS}.readonly"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_ASSISTANTS = ("Instructor#TeachingAssistant", "Instructor#Grader", "TeachingAssistant")
_BLANKS: tuple[object, ...] = (None, "", [])

Role = Literal["instructor", "assistant", "student"]
Identifier = Annotated[str, Field(min_length=1, max_length=255, pattern=r"^[^\x00]*$")]
Label = Annotated[str, AfterValidator(lambda text: " ".join(text.split())[:200])]
Address = Annotated[str, Field(max_length=2_000)]


class _Said(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """Platforms write what is absent as null, and PHP writes an empty object as a list."""
        if not isinstance(given, dict):
            return given
        # A deep link's data is opaque, and must go back even if it is empty.
        return {name: it for name, it in given.items() if name == "data" or it not in _BLANKS}


class User(_Said):
    """Only the `subject` identifies anyone. The rest is for an instructor to read."""

    subject: Identifier = Field(validation_alias="sub")
    roles: list[str] = Field(default=[], validation_alias=f"{CLAIM}roles")
    name: Label = ""
    given_name: Label = ""
    family_name: Label = ""
    email: Label = ""

    @property
    def shown_name(self) -> str:
        whole = f"{self.given_name} {self.family_name}".strip()[:200]
        return self.name or whole or self.email or f"LMS user {self.subject[:12]}"

    @property
    def student_id(self) -> str:
        return ""

    @property
    def role(self) -> Role | None:
        """In the course, whatever they are in the institution.

        An assistant's role is a sub-role of Instructor, so the narrower role decides. Any other
        sub-role counts as its principal role, which a platform need not send beside it.
        """
        held = {each.removeprefix(_MEMBERSHIP).lstrip("#/") for each in self.roles}
        if any(each.startswith(_ASSISTANTS) for each in held):
            return "assistant"
        principal = {each.partition("#")[0] for each in held}
        if principal & {"Instructor", "Administrator"}:
            return "instructor"
        return "student" if "Learner" in principal else None

    def as_staff(self, role: Literal["instructor", "assistant"]) -> Self:
        named = "Instructor" if role == "instructor" else "TeachingAssistant"
        return self.model_copy(update={"roles": [named]})


class Member(User):
    """A line of Names and Roles."""

    subject: Identifier = Field(validation_alias="user_id")
    roles: list[str] = []
    status: str = "Active"
    lis_person_sourcedid: Label = ""

    @property
    def student_id(self) -> str:
        return self.lis_person_sourcedid


class _Context(_Said):
    id: Identifier
    title: Label = ""
    label: Label = ""


class _Placement(_Said):
    id: Identifier


class _Records(_Said):
    person_sourcedid: Label = ""


class _Product(_Said):
    """Older releases of Moodle misname the property."""

    family: Any = Field(
        default="", validation_alias=AliasChoices("product_family_code", "family_code")
    )


class _Grades(_Said):
    scope: list[str] = []
    lineitems: Address | None = None
    lineitem: Address | None = None


class _Roster(_Said):
    context_memberships_url: Address | None = None


class Picking(_Said):
    """A platform's request for a deep link."""

    deep_link_return_url: str
    accept_types: list[str]
    data: Any = None


class Launch(User):
    """The claims of a launch's token."""

    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = Field(
        validation_alias=f"{CLAIM}message_type"
    )
    version: Literal["1.3.0"] = Field(validation_alias=f"{CLAIM}version")
    deployment: Identifier = Field(validation_alias=f"{CLAIM}deployment_id")
    target: str = Field(default="", validation_alias=f"{CLAIM}target_link_uri")
    context: _Context | None = Field(default=None, validation_alias=f"{CLAIM}context")
    placement: _Placement | None = Field(default=None, validation_alias=f"{CLAIM}resource_link")
    custom: dict[str, Any] = Field(default={}, validation_alias=f"{CLAIM}custom")
    records: _Records = Field(default=_Records(), validation_alias=f"{CLAIM}lis")
    product: _Product = Field(default=_Product(), validation_alias=f"{CLAIM}tool_platform")
    grades: _Grades = Field(
        default=_Grades(), validation_alias="https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
    )
    roster: _Roster = Field(
        default=_Roster(),
        validation_alias="https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice",
    )
    picking: Picking | None = Field(
        default=None,
        validation_alias="https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings",
    )

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.is_picking and not (
            self.picking and "ltiResourceLink" in self.picking.accept_types
        ):
            raise ValueError("a deep link must accept an ltiResourceLink")
        if not (self.is_picking or self.placement):
            raise ValueError("it has no resource_link")
        return self

    @property
    def is_picking(self) -> bool:
        return self.kind == "LtiDeepLinkingRequest"

    @property
    def student_id(self) -> str:
        return self.records.person_sourcedid

    def parameter(self, name: str) -> str:
        """A custom parameter. A link's own are in its address too, in case one is lost."""
        query = dict(parse_qsl(self.target.partition("?")[2]))
        return str(self.custom.get(name) or query.get(name, ""))[:200]
