"""People, their work, and classes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("id", ID, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=False),
        sa.Column("join_code", sa.Text()),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="classes_key"),
        sa.UniqueConstraint("join_code", name="classes_join_code_unique"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "people",
        sa.Column("id", ID, nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("username", sa.Text()),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("password", sa.Text(), nullable=False),
        sa.Column("time_zone", sa.Text(), nullable=False),
        sa.Column("exam_date", sa.Date()),
        sa.Column("stored", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="people_key"),
        sa.UniqueConstraint("username", name="people_username_unique"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="secrets_key"),
    )
    op.create_table(
        "sign_in_tries",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("since", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("account", name="sign_in_tries_key"),
    )
    op.create_table(
        "tallies",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="tallies_key"),
    )
    op.create_table(
        "assignments",
        sa.Column("id", ID, nullable=False),
        sa.Column("class_id", ID, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("notes", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("published", sa.Boolean(), nullable=False),
        sa.Column("for_some", sa.Boolean(), nullable=False),
        sa.Column("opens_at", sa.DateTime()),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("late_until", sa.DateTime()),
        sa.Column("release_at", sa.DateTime()),
        sa.Column("late_percent", sa.Integer(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("hints", sa.Boolean(), nullable=False),
        sa.Column("minutes", sa.Integer(), nullable=False),
        sa.Column("five_choices", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="assignments_class_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="assignments_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("assignments_class_id_index", "assignments", ["class_id"])
    op.create_table(
        "cards",
        sa.Column("person_id", ID, nullable=False),
        sa.Column("family", sa.Text(), nullable=False),
        sa.Column("card", sa.Text(), nullable=False),
        sa.Column("before", sa.Text()),
        sa.Column("attempt_id", sa.BigInteger(), nullable=False),
        sa.Column("reviewed_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="cards_person_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("person_id", "family", name="cards_key"),
    )
    op.create_table(
        "links",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("person_id", ID),
        sa.Column("class_id", ID),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="links_class_id_link", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="links_person_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token", name="links_key"),
    )
    op.create_table(
        "sign_ins",
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="sign_ins_person_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token", name="sign_ins_key"),
    )
    op.create_index("sign_ins_person_id_index", "sign_ins", ["person_id"])
    op.create_table(
        "students",
        sa.Column("id", ID, nullable=False),
        sa.Column("class_id", ID, nullable=False),
        sa.Column("person_id", ID),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("student_id", sa.Text(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("canvas_id", sa.Text(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("claim_code", sa.Text()),
        sa.Column("imported", sa.Boolean(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="students_class_id_link", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="students_person_id_link", ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name="students_key"),
        sa.UniqueConstraint("claim_code", name="students_claim_code_unique"),
        sa.UniqueConstraint("class_id", "person_id", name="students_class_id_person_id_unique"),
        sqlite_autoincrement=True,
    )
    op.create_index("students_person_id_index", "students", ["person_id"])
    op.create_table(
        "teachers",
        sa.Column("class_id", ID, nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="teachers_class_id_link", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="teachers_person_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("class_id", "person_id", name="teachers_key"),
    )
    op.create_index("teachers_person_id_index", "teachers", ["person_id"])
    op.create_table(
        "audiences",
        sa.Column("assignment_id", ID, nullable=False),
        sa.Column("student_id", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name="audiences_assignment_id_link",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["student_id"], ["students.id"], name="audiences_student_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("assignment_id", "student_id", name="audiences_key"),
    )
    op.create_index("audiences_student_id_index", "audiences", ["student_id"])
    op.create_table(
        "changes",
        sa.Column("id", ID, nullable=False),
        sa.Column("class_id", ID, nullable=False),
        sa.Column("assignment_id", ID),
        sa.Column("student_id", ID),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("what", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name="changes_assignment_id_link",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["class_id"], ["classes.id"], name="changes_class_id_link", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["student_id"], ["students.id"], name="changes_student_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="changes_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("changes_assignment_id_index", "changes", ["assignment_id"])
    op.create_index("changes_class_id_index", "changes", ["class_id"])
    op.create_index("changes_student_id_index", "changes", ["student_id"])
    op.create_table(
        "extensions",
        sa.Column("assignment_id", ID, nullable=False),
        sa.Column("student_id", ID, nullable=False),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("extra_minutes", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name="extensions_assignment_id_link",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["student_id"], ["students.id"], name="extensions_student_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("assignment_id", "student_id", name="extensions_key"),
    )
    op.create_index("extensions_student_id_index", "extensions", ["student_id"])
    op.create_table(
        "papers",
        sa.Column("id", ID, nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.Column("assignment_id", ID),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("ends_at", sa.DateTime()),
        sa.Column("late_after", sa.DateTime()),
        sa.Column("late_percent", sa.Integer(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("hints", sa.Boolean(), nullable=False),
        sa.Column("finished_at", sa.DateTime()),
        sa.Column("viewing", sa.Integer()),
        sa.Column("viewed_at", sa.DateTime()),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name="papers_assignment_id_link",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="papers_person_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="papers_key"),
        sa.UniqueConstraint(
            "assignment_id", "person_id", name="papers_assignment_id_person_id_unique"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("papers_person_id_index", "papers", ["person_id"])
    op.create_table(
        "problems",
        sa.Column("id", ID, nullable=False),
        sa.Column("assignment_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.Column("entry", sa.Text(), nullable=False),
        sa.Column("provokes", sa.Text()),
        sa.Column("dropped", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name="problems_assignment_id_link",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="problems_key"),
        sqlite_autoincrement=True,
    )
    op.create_index("problems_assignment_id_index", "problems", ["assignment_id"])
    op.create_table(
        "attempts",
        sa.Column("id", ID, nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.Column("paper_id", ID),
        sa.Column("problem_id", ID),
        sa.Column("position", sa.Integer()),
        sa.Column("family", sa.Text(), nullable=False),
        sa.Column("seed", sa.BigInteger()),
        sa.Column("five_choices", sa.Boolean(), nullable=False),
        sa.Column("numbers", sa.Text()),
        sa.Column("wording", sa.Text()),
        sa.Column("listed_at", sa.DateTime()),
        sa.Column("hints", sa.Integer(), nullable=False),
        sa.Column("solution_seen", sa.Boolean(), nullable=False),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("mastery", sa.Double()),
        sa.Column("score", sa.Double()),
        sa.ForeignKeyConstraint(
            ["paper_id"], ["papers.id"], name="attempts_paper_id_link", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["person_id"], ["people.id"], name="attempts_person_id_link", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["problem_id"], ["problems.id"], name="attempts_problem_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="attempts_key"),
        sa.UniqueConstraint("paper_id", "position", name="attempts_paper_id_position_unique"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "attempts_person_id_family_listed_at_index",
        "attempts",
        ["person_id", "family", "listed_at"],
    )
    op.create_index("attempts_person_id_listed_at_index", "attempts", ["person_id", "listed_at"])
    op.create_index("attempts_person_id_numbers_index", "attempts", ["person_id", "numbers"])
    op.create_index("attempts_problem_id_index", "attempts", ["problem_id"])
    op.create_table(
        "overrides",
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("student_id", ID, nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["problem_id"], ["problems.id"], name="overrides_problem_id_link", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["student_id"], ["students.id"], name="overrides_student_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("problem_id", "student_id", name="overrides_key"),
    )
    op.create_index("overrides_student_id_index", "overrides", ["student_id"])
    op.create_table(
        "answers",
        sa.Column("attempt_id", ID, nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("typed", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("stamp", sa.BigInteger(), nullable=False),
        sa.Column("hints", sa.Integer(), nullable=False),
        sa.Column("after_solution", sa.Boolean(), nullable=False),
        sa.Column("percent", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("value", sa.Text()),
        sa.Column("reading", sa.Text(), nullable=False),
        sa.Column("mistake", sa.Text()),
        sa.Column("feedback", sa.Text(), nullable=False),
        sa.Column("credit", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt_id"], ["attempts.id"], name="answers_attempt_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("attempt_id", "part", "number", name="answers_key"),
    )
    op.create_table(
        "exercises",
        sa.Column("attempt_id", ID, nullable=False),
        sa.Column("given", sa.Text(), nullable=False),
        sa.Column("parts", sa.Text(), nullable=False),
        sa.Column("shown", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["attempt_id"], ["attempts.id"], name="exercises_attempt_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("attempt_id", name="exercises_key"),
    )
