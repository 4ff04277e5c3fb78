"""A release as files: writing, checking, comparing and refilling one."""
