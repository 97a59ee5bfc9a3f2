"""Uploads and long lab runs: where they are kept, their queue, and the child process."""
