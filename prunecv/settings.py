"""The server's settings, from flags or PRUNECV_* variables."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PRUNECV_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    data_dir: Path = Field(default_factory=lambda: user_data_path("prunecv", appauthor=False))
    database_url: str | None = Field(default=None, repr=False)
    open: bool = False
    visitor_megabytes: int = Field(default=1_000, ge=0, le=10**9)
