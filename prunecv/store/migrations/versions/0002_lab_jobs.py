"""The lab's jobs, with their uploads and results."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("source_id", sa.Text()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("share", sa.Double(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("machine", sa.Text()),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("pulse_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="jobs_key"),
        sa.UniqueConstraint("owner", "name", name="jobs_owner_name_unique"),
    )
    op.create_table(
        "job_pieces",
        sa.Column("job_id", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="job_pieces_job_id_link", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "part", "number", name="job_pieces_key"),
    )
