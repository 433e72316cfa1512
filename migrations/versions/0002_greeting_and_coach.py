"""Jobs that a search found, rounds of greeting, and the results of the coach."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("platforms", sa.Column("greet_after", sa.DateTime()))
    op.add_column("platforms", sa.Column("over_quota_at", sa.DateTime()))
    op.add_column("chats", sa.Column("prospect", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("batches", sa.Column("purpose", sa.String(32), nullable=False, server_default="reply"))
    op.create_table(
        "rounds",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("platform", sa.String(), nullable=False, index=True),
        sa.Column("scheduled", sa.Boolean(), nullable=False),
        sa.Column("dry_run", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.DateTime(), nullable=False, index=True),
        sa.Column("ended_at", sa.DateTime(), index=True),
        sa.Column("ending", sa.Text(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "browsing",
        sa.Column("platform", sa.String(), primary_key=True),
        sa.Column("day", sa.DateTime(), primary_key=True),
        sa.Column("pages", sa.Integer(), nullable=False),
    )
    op.create_table(
        "leads",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("platform", sa.String(), nullable=False),
        sa.Column("account", sa.String(), nullable=False),
        sa.Column("remote_id", sa.String(), nullable=False),
        sa.Column("posting", sa.Text(), nullable=False),
        sa.Column("viewed", sa.Boolean(), nullable=False),
        sa.Column("found_at", sa.DateTime(), nullable=False, index=True),
        sa.Column(
            "round_id",
            sa.Integer(),
            sa.ForeignKey("rounds.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("filtered", sa.Text(), nullable=False),
        sa.Column("batch_id", sa.Integer(), sa.ForeignKey("batches.id", ondelete="SET NULL"), index=True),
        sa.Column("follow_up_checked_at", sa.DateTime()),
        sa.UniqueConstraint("platform", "account", "remote_id"),
    )
    op.create_table(
        "preparations",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("kind", sa.String(), nullable=False, index=True),
        sa.Column("chat_id", sa.Integer(), sa.ForeignKey("chats.id", ondelete="CASCADE"), index=True),
        sa.Column("job", sa.Text()),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sqlite_autoincrement=True,
    )
