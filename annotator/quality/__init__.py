"""Agreement, audits and practice."""
