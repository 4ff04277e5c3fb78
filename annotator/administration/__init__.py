"""Invitations, single sign-on, settings, schema changes, backups and health."""
