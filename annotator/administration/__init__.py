"""Making projects, changing their settings and inviting people."""
